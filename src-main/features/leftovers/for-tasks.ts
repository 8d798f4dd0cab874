import type { NonEmpty } from '../../contract/collections.ts';
import { END_LEFTOVERS } from '../../contract/leftovers/requests.ts';
import type { LeftoverService, TaskLeftover } from '../../contract/tasks/leftovers.ts';
import { TASK_MARK } from '../../core/processes/details.ts';
import { refOf, type ObservedProcess } from '../../core/processes/observation.ts';
import { nameAndCommand } from '../../core/processes/scan.ts';
import { createScanner, type Scanner } from '../../core/processes/scanner.ts';
import { execute } from '../../core/remedies/executor.ts';
import { shareNextRun } from '../../system/serial.ts';
import { endLeftovers } from './ending/remedy.ts';
import type { Agent } from './origins/agents.ts';
import { isShellInUse } from './origins/attribution.ts';
import { takeCensus } from './origins/census.ts';
import { readSightings } from './origins/sightings.ts';
import { bearWitness } from './origins/witness.ts';
import { nameOfTree, portsOf, runningAgents } from './report.ts';
import { survey, type Survey, type Terminals } from './survey.ts';
import { usageOfTasks, visitorsOf } from './usage-of-tasks.ts';
import { findExemption } from './verdicts/exemptions.ts';
import { readKept } from './verdicts/keep-list.ts';
import { whySpared } from './verdicts/verdicts.ts';

const ROUTE = 'agency';

type Entry = Pick<TaskLeftover, 'state' | 'obstacle'> & { members: NonEmpty<ObservedProcess> };

/** The leftovers of tasks, for the session host. */
export function leftoverService(terminals: Terminals): LeftoverService {
  let created: Promise<Scanner> | undefined;
  const getScanner = (): Promise<Scanner> => {
    created ??= createScanner();
    return created;
  };
  // Tasks that are stopped at once share each look.
  const look = shareNextRun(async () => survey(await (await getScanner()).scan(), terminals));

  return {
    witness: shareNextRun(async () => {
      const scan = await (await getScanner()).scan('quick');
      await bearWitness('seenByHost', scan, await takeCensus(scan, readSightings()));
    }),

    async find(worktrees, callerPid) {
      const found = await look();
      const entries = entriesOf(found, worktrees);
      const apart = entries.filter(({ members }) => !members.some(({ pid }) => pid === callerPid));
      return apart.map((entry) => describe(found, entry));
    },

    usage: async () => usageOfTasks(await look()),

    async end(targets, mode) {
      const request = { remedy: END_LEFTOVERS, mode, targets };
      const { result } = await execute(await getScanner(), {
        remedy: endLeftovers(terminals),
        request,
        route: ROUTE,
      });
      return result;
    },
  };
}

function entriesOf(found: Survey, worktrees: string[]): Entry[] {
  const trees = found.trees.filter(({ origin }) => worktrees.includes(origin.worktree ?? ''));
  const left = trees.map(({ members, action, reason }): Entry => {
    const isSpared = action === 'never' || action === 'kept';
    return { members, state: action, obstacle: isSpared ? reason : null };
  });
  const agents = runningAgents(found).filter(([{ worktree }]) => worktrees.includes(worktree ?? ''));
  const running = agents.flatMap(([agent, belongings]): Entry[] => {
    if (agent.isTask) return branchesOf(found, agent, belongings);
    const members: Entry['members'] = [agent.head, ...belongings, ...found.tree.descendants(agent.head)];
    return [{ members, state: 'agent', obstacle: 'it is an agent that may still be at work' }];
  });
  return [...left, ...running, ...visitsOf(found, worktrees)];
}

/** A shell that only waits at its prompt loses nothing with its folder. */
function visitsOf(found: Survey, worktrees: string[]): Entry[] {
  const commands = visitorsOf(found).filter(
    (each) => !isShellInUse(each) && worktrees.includes(found.marks.get(each)?.[TASK_MARK] ?? ''),
  );
  const roots = commands.filter(({ parentPid }) => !commands.some(({ pid }) => pid === parentPid));
  return roots.map((root) => ({
    members: [root, ...found.tree.descendants(root)],
    state: 'visit',
    obstacle: 'you started it yourself',
  }));
}

/** What a running agent would leave, were it to end nothing. */
function branchesOf(found: Survey, { family }: Agent, belongings: ObservedProcess[]): Entry[] {
  const started = belongings.filter((each) => !family.includes(each));
  const roots = started.filter(({ parentPid }) => !started.some(({ pid }) => pid === parentPid));
  const isAgent = (member: ObservedProcess): boolean => found.label(member).kind === 'agent';
  const grounds = { ...found, kept: readKept() };
  return roots.flatMap((root): Entry[] => {
    const members: Entry['members'] = [root, ...found.tree.descendants(root)];
    if (findExemption(found, members, found.sockets, isAgent)) return [];
    return [{ members, state: 'in_use', obstacle: whySpared(grounds, members)?.reason ?? null }];
  });
}

function describe(found: Survey, { members, state, obstacle }: Entry): TaskLeftover {
  const [root] = members;
  const name = nameOfTree(found, root);
  return {
    ...refOf(root),
    ...nameAndCommand(found, root),
    name,
    ports: portsOf(found, members),
    state,
    obstacle,
  };
}
