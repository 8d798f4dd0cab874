import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import type { Readable, Writable } from 'node:stream';
import { STEP_NAMES, stepSchema, type SelfTest, type Step } from '../../contract/self-test/self-test.ts';
import { writeReport } from '../../contract/self-test/wording.ts';
import { withhold } from '../../system/descriptors.ts';
import { keepsAppImageMounted } from '../../system/detached.ts';
import { builtScript } from '../../system/installation.ts';
import { ifPossible } from '../../system/log.ts';
import { confinedTo } from './environment.ts';
import { chooseFolder } from './folder.ts';
import { maskLine, readIdentity } from './masking.ts';
import { describeSetting } from './setting.ts';

const STDIO = ['pipe', 'pipe', 'pipe'] as const;
/** Room for a stack trace, in a report that can still be pasted. */
const MAX_LOG_LINES = 30;
/** However the steps end, the shell goes on to tidy up. It has its own session, so no terminal's signal reaches it. */
const OUTLAST_SIGNALS = 'trap : HUP INT TERM PIPE';
const TIDY = '"$RUNTIME" "$SCRIPT" tidy';
const RUN_THEN_TIDY = `${OUTLAST_SIGNALS}; "$RUNTIME" "$SCRIPT" run; ${TIDY}`;

interface Request {
  signal: AbortSignal;
  onStep(step: Step): void;
  /** Where to look for programs, if not in this process's PATH. */
  searchPath?: string;
}

interface Listener {
  onStep(step: Step): void;
  onLog(line: string): void;
}

/** Runs the self-test in processes of its own, and returns once they have gone. They stop and tidy up if this one dies. */
export async function runSelfTest({ signal, onStep, searchPath }: Request): Promise<SelfTest> {
  const folder = chooseFolder();
  const env = { ...confinedTo(folder), PATH: searchPath ?? process.env.PATH };
  const identity = readIdentity();
  const mask = (line: string): string => maskLine(line, folder, identity);
  const steps: Step[] = [];
  const log: string[] = [];
  const listener: Listener = {
    onStep(step) {
      const masked = { ...step, detail: mask(step.detail) };
      steps.push(masked);
      onStep(masked);
    },
    onLog(line) {
      if (line.trim() !== '' && log.length < MAX_LOG_LINES) log.push(mask(line));
    },
  };

  await runShell(RUN_THEN_TIDY, env, signal, listener);
  // Someone may have killed the shell itself.
  if (steps.at(-1)?.name !== 'tidy') await runShell(TIDY, env, signal, listener);

  const unfinished = STEP_NAMES.find((name) => !steps.some((step) => step.name === name));
  const isInterrupted = signal.aborted && unfinished !== undefined;
  const hasFailed = (): boolean => steps.some(({ status }) => status === 'failed');
  if (unfinished && !isInterrupted && !hasFailed()) {
    const detail = 'the process that runs the test ended before this step did';
    listener.onStep({ name: unfinished, status: 'failed', detail, duration_ms: 0 });
    steps.sort((a, b) => STEP_NAMES.indexOf(a.name) - STEP_NAMES.indexOf(b.name));
  }
  const unlessFailed = isInterrupted ? 'interrupted' : 'passed';
  const outcome = hasFailed() ? 'failed' : unlessFailed;
  const test = { outcome, setting: describeSetting().map(mask), steps, log } as const;
  return { ...test, report: writeReport(test) };
}

async function runShell(
  script: string,
  env: NodeJS.ProcessEnv,
  signal: AbortSignal,
  listener: Listener,
): Promise<void> {
  const shell = spawn('/bin/sh', ['-c', script], {
    cwd: '/',
    detached: true,
    stdio: [...STDIO, ...withhold(STDIO.length, (fd) => !keepsAppImageMounted(fd))],
    env: { ...env, RUNTIME: process.execPath, SCRIPT: builtScript('honk-self-test.js') },
  });
  const closed = once(shell, 'close');
  const [input, output, errors] = shell.stdio as unknown as [Writable, Readable, Readable];
  // The steps go on only while their stdin is open.
  const interrupt = (): void => void input.destroy();
  if (signal.aborted) interrupt();
  signal.addEventListener('abort', interrupt);

  createInterface(errors).on('line', listener.onLog);
  createInterface(output).on('line', (line) => {
    const step = ifPossible('understand the self-test', () => stepSchema.parse(JSON.parse(line)));
    if (step) listener.onStep(step);
  });
  await closed.finally(() => signal.removeEventListener('abort', interrupt));
}
