import { RELEASE_ROUTES, type ReleaseRoute } from '../../contract/remedies/particulars.ts';
import type { Attempt, ReleaseFacts } from '../../contract/remedies/result.ts';
import { mayAsk } from '../ask.ts';
import type { CommandResult } from '../command-result.ts';
import { runRemedy, type RemedyFlags } from '../remedy-command.ts';

interface Flags extends RemedyFlags {
  route?: ReleaseRoute;
}

export function run(flags: Flags): Promise<CommandResult> {
  const { pid: pids, route } = flags;
  // The inspector is only for a person who chooses it: with the flag, or by saying yes to a plan that shows it.
  const unlessChosen = mayAsk(flags) ? RELEASE_ROUTES : undefined;
  return runRemedy(
    {
      name: 'release',
      request: {
        remedy: 'release',
        mode: pids ? 'named' : 'clean',
        routes: route ? [route] : unlessChosen,
        targets: pids?.map((pid) => ({ pid })),
      },
      ownFlags: route && ['--route', route],
      factsOf: (attempts) => ({ released: attempts.flatMap(withRoute) }) satisfies Partial<ReleaseFacts>,
    },
    flags,
  );
}

function withRoute(attempt: Attempt): ReleaseFacts['released'] {
  return attempt.release ? [{ ...attempt, route: attempt.release.route }] : [];
}
