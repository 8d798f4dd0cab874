import type { ObservedProcess } from '../../../core/processes/observation.ts';
import type { Probe } from '../../../core/processes/probe.ts';

export interface ProcessScan {
  processes: ObservedProcess[];
  /** The `AGENCY_WORKTREE_PATH` of those that have one. */
  worktrees: Map<ObservedProcess, string>;
}

let probe: Promise<Probe> | undefined;
let underWay: Promise<ProcessScan> | undefined;

/** The start id of the live process with this PID, or null when there is none. */
export async function identify(pid: number): Promise<string | null> {
  return (await loadProbe()).identify(pid);
}

/** Callers that ask at the same time share one scan, as when every task is stopped at once. */
export function scanProcesses(): Promise<ProcessScan> {
  underWay ??= scan().finally(() => {
    underWay = undefined;
  });
  return underWay;
}

async function scan(): Promise<ProcessScan> {
  const machine = await loadProbe();
  const observation = await machine.observe('full');
  const processes = observation.processes.filter(({ state }) => state !== 'zombie');
  const evidence = await machine.examine(processes.filter(({ uid }) => uid === process.geteuid?.()));
  const worktrees = new Map<ObservedProcess, string>();
  for (const [subject, { environment }] of evidence) {
    if (environment?.AGENCY_WORKTREE_PATH) worktrees.set(subject, environment.AGENCY_WORKTREE_PATH);
  }
  return { processes, worktrees };
}

/** Loaded on use, since `agency status` and `agency diff` import this file and seldom look at a process. */
function loadProbe(): Promise<Probe> {
  probe ??= import('../../../core/processes/probes/platform.ts').then(({ createProbe }) => createProbe());
  return probe;
}
