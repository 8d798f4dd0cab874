import type { ReleaseRoute } from '../../../contract/remedies/details.ts';
import { autoReleasable, releasedIn } from '../../../contract/remedies/requests.ts';
import type { Attempt, Result } from '../../../contract/remedies/result.ts';
import { RELEASE_ROUTES } from '../../../contract/remedies/routes.ts';
import { loadSettings } from '../../../settings/load.ts';
import { mayAsk } from '../ask.ts';
import { ptyStep, type CommandResult } from '../command-result.ts';
import { runRemedy, type RemedyFlags } from '../remedy-command.ts';

interface Flags extends RemedyFlags {
  route?: ReleaseRoute;
}

export function run(flags: Flags): Promise<CommandResult> {
  const { pid: pids, route } = flags;
  // The inspector is only for a person who chooses it: with the flag, or by saying yes to a plan that shows it.
  const unlessChosen = mayAsk(flags) ? RELEASE_ROUTES : undefined;
  return runRemedy(flags, {
    name: 'release',
    request: {
      remedy: 'release',
      mode: pids ? 'named' : 'clean',
      routes: route ? [route] : unlessChosen,
      onTerminal: process.stdin.isTTY,
      targets: pids?.map((pid) => ({ pid })),
    },
    ownFlags: route && ['--route', route],
    factsOf: (attempts) => ({ released: attempts.flatMap(withRoute) }),
    remarksOn: offerAutoRelease,
    stepsAfter: (_plan, result) =>
      (result ? releasedIn(result) : []).map(({ pid, name }) =>
        ptyStep(`Write a bug report for the makers of ${name}`, 'report', '--pid', String(pid)),
      ),
  });
}

function offerAutoRelease(result: Result): string[] {
  const listed = loadSettings().settings.pty.auto_release;
  const names = autoReleasable(result).filter((name) => !listed.includes(name));
  return names.map(
    (name) =>
      `To have Honk free its terminals by itself next time, add "${name}" to pty.auto_release in the settings file, or to Free without asking in the app’s Settings.`,
  );
}

function withRoute(attempt: Attempt): (Attempt & { route: ReleaseRoute })[] {
  return 'release' in attempt ? [{ ...attempt, route: attempt.release.route }] : [];
}
