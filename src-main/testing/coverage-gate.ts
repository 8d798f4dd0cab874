const FULL = { lines: 90, statements: 90, functions: 90, branches: 90 };

/**
 * All that can end a process or delete a file, with the coverage that the unit tests must give it, in percent.
 * Each group is judged alone, so that a well-tested one cannot hide another. Raise a figure below 90; never lower one.
 */
export const GATED = {
  'src-main/system/{detached,run-within,socket-claim,kept-socket,whole-file,log-file,temporary-folder}.ts':
    FULL,
  'src-main/settings/**/*.ts': FULL,
  'src-main/core/processes/**/*.ts': FULL,
  'src-main/core/remedies/**/*.ts': FULL,
  'src-main/core/monitor/history/**/*.ts': FULL,
  'src-main/core/monitor/control.ts': FULL,
  'src-main/features/terminals/**/*.ts': { ...FULL, branches: 88 },
  'src-main/features/terminals/automation/**/*.ts': FULL,
  'src-main/features/terminals/remedies/**/*.ts': FULL,
  'src-main/features/terminals/release/**/*.ts': { ...FULL, branches: 86 },
  'src-main/features/terminals/close/**/*.ts': { ...FULL, branches: 80 },
  'src-main/features/terminals/restart/**/*.ts': FULL,
  'src-main/features/terminals/history/**/*.ts': { ...FULL, branches: 79 },
  'src-main/features/leftovers/{origins,verdicts}/**/*.ts': FULL,
  'src-main/features/leftovers/ending/**/*.ts': FULL,
  'src-main/features/leftovers/{survey,for-tasks,monitor/auto-clean,monitor/history}.ts': FULL,
  'src-main/features/hung/{resume,sources/helper}.ts': { ...FULL, branches: 73 },
  'src-main/features/tasks/git/**/*.ts': FULL,
  'src-main/features/tasks/lifecycle/**/*.ts': FULL,
  'src-main/features/tasks/finishing/**/*.ts': FULL,
  'src-main/features/tasks/removed/**/*.ts': FULL,
  'src-main/features/tasks/worktrees/**/*.ts': FULL,
  'src-main/features/tasks/processes/**/*.ts': FULL,
  'src-main/features/tasks/host/{stop-agent,ssh-link,shells}.ts': FULL,
  'src-main/features/tasks/terminal/session.ts': FULL,
  'src-main/surfaces/app/login-item.ts': FULL,
  'src-main/surfaces/daemon/{by-hand.ts,service/**/*.ts}': FULL,
  // Most of the branches left report a broken machine, or are for macOS.
  'src-main/surfaces/self-test/{folder,leaker,steps/end,steps/session,steps/tidy}.ts': {
    ...FULL,
    branches: 76,
  },
};

/** These run only as programs of their own, where Vitest cannot count. The `cli` suite's releases cover them. */
export const UNMEASURED = [
  'src-main/features/terminals/release/inspector/{main,evaluate}.ts',
  'src-main/features/terminals/release/debugger/*.py',
];
