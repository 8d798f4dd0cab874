import { constants } from 'node:os';
import { execa } from 'execa';
import { THIS_PROCESS } from '../../../../features/tasks/client/connection.ts';
import { taskEnvironment } from '../../../../features/tasks/operations/environment.ts';
import { hasCode } from '../../../../system/files.ts';
import { usageError } from '../../command-result.ts';
import type { OutputFlags } from '../../render/page.ts';
import { action, printNotes } from './action.ts';
import { taskAt, type RepoFlag } from './operand.ts';

/** A shell's own codes for a command that it cannot run or find, and what it adds to a signal's number. */
const SHELL_EXIT = { cannotRun: 126, notFound: 127, signal: 128 };

export const run = action('exec', async (flags: RepoFlag & OutputFlags, word, ...command) => {
  if (flags.json && command.length === 0) throw usageError('--json needs a command after --');
  const address = await taskAt(flags, word);
  const { folder, env } = await taskEnvironment.run(address, THIS_PROCESS);
  const [program = env.SHELL || '/bin/sh', ...args] = command;

  const output = flags.json ? 'pipe' : 'inherit';
  const child = execa(program, args, {
    cwd: folder,
    env,
    extendEnv: false,
    stdio: ['inherit', output, output],
    stripFinalNewline: false,
    forceKillAfterDelay: false,
    reject: false,
  });
  // A terminal sends these to the command too, which decides what they mean.
  for (const signal of ['SIGINT', 'SIGQUIT']) process.on(signal, () => {});
  for (const signal of ['SIGTERM', 'SIGHUP'] as const) process.on(signal, () => child.kill(signal));
  const result = await child;

  const hasRun = result.exitCode !== undefined || result.signal !== undefined;
  const isMissing = hasCode(result, 'ENOENT');
  const notes = hasRun
    ? []
    : [`exec failed: ${program} ${isMissing ? 'was not found' : `could not be run (${result.code})`}`];
  const ofFailure = isMissing ? SHELL_EXIT.notFound : SHELL_EXIT.cannotRun;
  const exitCode = result.signal
    ? SHELL_EXIT.signal + constants.signals[result.signal]
    : (result.exitCode ?? ofFailure);
  return {
    code: exitCode === 0 ? 'ok' : 'command_failed',
    summary: notes[0] ?? `exit code ${exitCode}`,
    facts: { ...address.task, exit_code: exitCode, stdout: result.stdout ?? '', stderr: result.stderr ?? '' },
    exitCode,
    failed: exitCode !== 0,
    render: () => printNotes(notes),
  };
});
