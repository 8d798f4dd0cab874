import { STDIN, type ObservedProcess } from '../../../core/processes/observation.ts';
import type { Scan } from '../../../core/processes/scan.ts';
import type { AgentMark, MarkReader } from './marks.ts';

/** An agent that lives, or whatever a task runs in an agent's place. */
export interface Agent {
  head: ObservedProcess;
  name: string;
  /** Its own processes, the head first: a launcher and its worker, or an app and its helpers. */
  family: ObservedProcess[];
  /** Of the task that it is part of. Undefined when its environment cannot be read. */
  worktree: string | null | undefined;
  /** The marks of the agents that started it. */
  carries: AgentMark[];
  /** The session host runs it. */
  isTask: boolean;
}

export function findAgents(scan: Scan, marks: MarkReader): Agent[] {
  const { tree, label } = scan;
  const isSameAgent = (one: ObservedProcess, other: ObservedProcess | undefined): boolean =>
    other !== undefined && label(other).kind === 'agent' && label(other).name === label(one).name;
  const familyOf = (head: ObservedProcess): ObservedProcess[] => {
    const family = new Set([head]);
    for (const each of family) {
      for (const child of tree.children(each)) if (isSameAgent(head, child)) family.add(child);
    }
    return [...family];
  };

  const agents: Agent[] = [];
  for (const head of tree.all) {
    const { kind, name } = label(head);
    const isTask = isRunByHost(scan, head) && !marks.isOfVisit(head);
    if (!isTask && (kind !== 'agent' || isSameAgent(head, tree.get(head.parentPid)))) continue;
    agents.push({ head, name, family: familyOf(head), ...marks.carriedBy(head), isTask });
  }
  return agents;
}

/** Honk gives a terminal only to a task's agent, and to a person's shell in a task. */
function isRunByHost({ tree, label }: Scan, subject: ObservedProcess): boolean {
  if (!subject.leadsSession) return false;
  const parent = tree.get(subject.parentPid);
  if (!parent || !label(parent).isHonk) return false;
  const readsTerminal = subject.descriptors?.some(({ fd }) => fd === STDIN) ?? false;
  return readsTerminal || subject.controllingPty !== null;
}
