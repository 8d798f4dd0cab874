import { sessionsOf } from '../../../contract/remedies/target.ts';
import { displayText } from '../../../contract/text/display-text.ts';
import type { CommandResult } from '../command-result.ts';
import { runRemedy, type RemedyFlags } from '../remedy-command.ts';

interface Flags extends RemedyFlags {
  pid: number[];
  session?: string[];
}

export function run(flags: Flags): Promise<CommandResult> {
  const sessions = flags.session?.map((name) => ({ name }));
  return runRemedy(flags, {
    name: 'close',
    request: { remedy: 'close', mode: 'named', targets: flags.pid.map((pid) => ({ pid, sessions })) },
    ownFlags: flags.session?.flatMap((name) => ['--session', displayText(name)]),
    factsOf(servers, { ends }) {
      const effective = servers.filter(({ success, outcome }) => success || outcome === 'planned');
      const closed = effective.flatMap(sessionsOf).map(({ name }) => name);
      return { closed, servers, ends };
    },
  });
}
