import { THIS_PROCESS } from '../../../../features/tasks/client/connection.ts';
import { taskEnvironment } from '../../../../features/tasks/operations/environment.ts';
import { runInForeground } from '../../../../features/tasks/processes/foreground.ts';
import { usageError } from '../../command-result.ts';
import type { OutputFlags } from '../../render/page.ts';
import { action, printNotes } from './action.ts';
import { taskAt, type RepoFlag } from './operand.ts';

export const run = action('exec', async (flags: RepoFlag & OutputFlags, word, ...command) => {
  if (flags.json && command.length === 0) throw usageError('--json needs a command after --');
  const address = await taskAt(flags, word);
  const { folder, env } = await taskEnvironment.run(address, THIS_PROCESS);
  const [program = env.SHELL || '/bin/sh', ...args] = command;
  const place = { folder, env, capturesOutput: flags.json ?? false };
  const { exitCode, stdout, stderr, problem } = await runInForeground([program, ...args], place);

  const notes = problem ? [`exec failed: ${problem}`] : [];
  return {
    code: exitCode === 0 ? 'ok' : 'command_failed',
    summary: notes[0] ?? `exit code ${exitCode}`,
    facts: { ...address.task, exit_code: exitCode, stdout, stderr },
    exitCode,
    failed: exitCode !== 0,
    render: () => printNotes(notes),
  };
});
