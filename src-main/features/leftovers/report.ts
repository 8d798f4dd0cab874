import { totalmem } from 'node:os';
import path from 'node:path';
import { groupBy, sum } from '../../contract/collections.ts';
import { hasChosenPort } from '../../contract/leftovers/folding.ts';
import type { Leftover, Leftovers, LiveAgent } from '../../contract/leftovers/leftovers.ts';
import { displayText } from '../../contract/text/display-text.ts';
import type { ByProcess } from '../../core/processes/details.ts';
import { isWrapperShell } from '../../core/processes/invocation.ts';
import type { ObservedProcess } from '../../core/processes/observation.ts';
import { describeFolder, nameAndCommand, nameOf } from '../../core/processes/scan.ts';
import type { Agent } from './origins/agents.ts';
import { agentMarksIn } from './origins/marks.ts';
import type { Survey, Tree } from './survey.ts';

/** A tenth of a percent is finer than anyone reads. */
const CPU_DECIMALS = 1;

interface Load {
  memory: ByProcess<number>;
  cpuPercentOf(subject: ObservedProcess): number;
}

/** Weighs all that a survey has found. */
export async function report(
  found: Survey,
  cpuPercentOf = (subject: ObservedProcess): number => subject.cpuPercent,
): Promise<Leftovers> {
  const running = runningAgents(found);
  const everyone = [...found.treeOf.keys(), ...running.flatMap(([, belongings]) => belongings)];
  const load = { memory: await found.details.memory(everyone), cpuPercentOf };
  const leftovers = found.trees.map((tree) => describeTree(found, tree, load));
  const agents = running.map(([agent, belongings]) => describeAgent(found, agent, belongings, load));
  return {
    leftovers: leftovers.toSorted(
      (a, b) => hasChosenPort(b) - hasChosenPort(a) || b.memory_bytes - a.memory_bytes,
    ),
    agents: agents.toSorted((a, b) => b.memory_bytes - a.memory_bytes),
    total_memory_bytes: totalmem(),
    warnings: warningsOf(found),
  };
}

function warningsOf({ policy: { problem }, tree, marks }: Survey): string[] {
  const firstProcess = tree.get(1);
  const inherited = firstProcess && marks.get(firstProcess);
  const isInSandbox = inherited !== undefined && agentMarksIn(inherited).length > 0;
  return [
    ...(problem ? [`${problem}. Until that is fixed, nothing is ended.`] : []),
    ...(isInSandbox ? ['Honk runs in an agent’s sandbox, and sees no process outside it.'] : []),
  ];
}

/** Not another user's, of which nothing can be read, nor one that is itself a leftover. */
export function runningAgents({ agents, treeOf }: Survey): [Agent, ObservedProcess[]][] {
  return [...agents].filter(([{ head }]) => head.descriptors !== null && !treeOf.has(head));
}

export function portsOf({ sockets }: Pick<Survey, 'sockets'>, members: ObservedProcess[]): number[] {
  const ports = new Set(members.flatMap((member) => sockets.get(member)?.ports ?? []));
  return [...ports].toSorted((a, b) => a - b);
}

/** What a tree is known by: `sh -c 'npm run dev'` is npm. */
export function nameOfTree(found: Survey, root: ObservedProcess): string {
  const program = [root, ...found.tree.descendants(root)].find((each) => !isWrapperShell(each));
  return nameOf(found, program ?? root);
}

function projectOf(found: Survey, { folder }: ObservedProcess): string {
  if (folder === null) return 'an unknown folder';
  return describeFolder(found, found.repositories.get(folder) ?? folder);
}

export function originOf({ origin }: Tree): Pick<Leftover, 'agent' | 'task'> {
  return { agent: displayText(origin.agent ?? 'an agent'), task: taskOf(origin.worktree) };
}

function taskOf(worktree: string | null | undefined): string | null {
  return worktree ? displayText(path.basename(worktree)) : null;
}

function describeTree(found: Survey, tree: Tree, load: Load): Leftover {
  const { root, members, kind, action, reason, kept_by } = tree;
  const { command, command_outline } = nameAndCommand(found, root);
  return {
    ...describeTotals(found, root, members, load),
    name: nameOfTree(found, root),
    ...originOf(tree),
    kind,
    action,
    reason,
    kept_by,
    command,
    command_outline,
  };
}

function describeAgent(found: Survey, agent: Agent, belongings: ObservedProcess[], load: Load): LiveAgent {
  const started = belongings.filter((each) => !agent.family.includes(each));
  return {
    ...describeTotals(found, agent.head, belongings, load),
    name: nameOf(found, agent.head),
    task: taskOf(agent.worktree),
    duplicates: duplicatesAmong(found, started),
  };
}

function describeTotals(
  found: Survey,
  first: ObservedProcess,
  members: ObservedProcess[],
  { memory, cpuPercentOf }: Load,
): Omit<LiveAgent, 'name' | 'task' | 'duplicates'> {
  return {
    pid: first.pid,
    start_id: first.startId,
    pids: members.map(({ pid }) => pid),
    folder: first.folder === null ? null : displayText(first.folder),
    project: projectOf(found, first),
    ports: portsOf(found, members),
    memory_bytes: sum(members, (member) => memory.get(member) ?? 0),
    cpu_percent: Number(sum(members, cpuPercentOf).toFixed(CPU_DECIMALS)),
    age_secs: Math.floor(first.ageSecs),
  };
}

/** A server under `npx` is three processes, and counts once. */
function duplicatesAmong(found: Survey, started: ObservedProcess[]): LiveAgent['duplicates'] {
  const alike = [...groupBy(started, ({ argv }) => argv.join('\0')).values()];
  const piles = alike.filter((copies) => copies.length > found.policy.settings.pty.threshold);
  const piledPids = new Set(piles.flat().map(({ pid }) => pid));
  const topmost = piles.filter((copies) => copies.some(({ parentPid }) => !piledPids.has(parentPid)));
  const duplicates = topmost.map((copies) => {
    const { command, command_outline } = nameAndCommand(found, copies[0]);
    return { command, command_outline, count: copies.length };
  });
  return duplicates.toSorted((a, b) => b.count - a.count);
}
