import type { ObservedProcess } from '../../../core/processes/observation.ts';
import type { Probe } from '../../../core/processes/probe.ts';

let probe: Promise<Probe> | undefined;

/** The start id of the live process with this PID, or null when there is none. */
export async function identify(pid: number): Promise<string | null> {
  return (await loadProbe()).identify(pid);
}

export async function listProcesses(): Promise<ObservedProcess[]> {
  const { processes } = await (await loadProbe()).observe('full');
  return processes.filter(({ state }) => state !== 'zombie');
}

/** Loaded on use, since `agency status` and `agency diff` import this file and seldom look at a process. */
function loadProbe(): Promise<Probe> {
  probe ??= import('../../../core/processes/probes/platform.ts').then(({ createProbe }) => createProbe());
  return probe;
}
