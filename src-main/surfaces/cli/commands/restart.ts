import type { CommandResult } from '../command-result.ts';
import { runRemedy, type RemedyFlags } from '../remedy-command.ts';

export function run(flags: RemedyFlags & { pid: number[] }): Promise<CommandResult> {
  return runRemedy(flags, {
    name: 'restart',
    request: { remedy: 'restart', mode: 'named', targets: flags.pid.map((pid) => ({ pid })) },
    factsOf: (restarted, { ends }) => ({ restarted, ends }),
  });
}
