import { groupBy, sum } from '../../contract/collections.ts';
import type { TaskUsage } from '../../contract/tasks/details.ts';
import { TASK_MARK } from '../../core/processes/details.ts';
import type { ObservedProcess } from '../../core/processes/observation.ts';
import { portsOf, runningAgents } from './report.ts';
import type { Survey } from './survey.ts';

/** By worktree: each task's agent with all that it runs, what it has left, and what a person runs in it through Honk. */
export async function usageOfTasks(found: Survey): Promise<Record<string, TaskUsage>> {
  const visitors = visitorsOf(found);
  const groups = [
    ...runningAgents(found).map(([{ worktree }, members]) => ({ worktree, members, isLeftover: false })),
    ...found.trees.map(({ origin: { worktree }, members }) => ({ worktree, members, isLeftover: true })),
    ...visitors.map((each) => ({
      worktree: found.marks.get(each)?.[TASK_MARK],
      members: [each],
      isLeftover: false,
    })),
  ].filter(({ worktree }) => worktree);

  const everyone = groups.flatMap(({ members }) => members);
  const memory = await found.details.memory(everyone);
  const sockets = new Map([...found.sockets, ...(await found.details.sockets(visitors))]);
  const entries = [...groupBy(groups, ({ worktree }) => worktree)].map(([worktree, own]) => {
    const members = [...new Set(own.flatMap((group) => group.members))];
    // Codex listens on a port for its own use, which is no server of the task's.
    const servers = members.filter((member) => found.label(member).kind !== 'agent');
    const usage = {
      memory_bytes: sum(members, (member) => memory.get(member) ?? 0),
      ports: portsOf({ sockets }, servers),
      leftovers: own.filter(({ isLeftover }) => isLeftover).length,
    };
    return [worktree, usage];
  });
  return Object.fromEntries(entries);
}

/** What a person runs in a task through Honk. */
export function visitorsOf({ standings, reader }: Survey): ObservedProcess[] {
  const persons = [...standings].filter(([, { kind }]) => kind === 'persons').map(([subject]) => subject);
  return persons.filter((subject) => reader.isOfVisit(subject));
}
