import { groupBy, sum, type NonEmpty } from '../collections.ts';
import type { Leftover } from './leftovers.ts';

/** From here up, the system hands ports out at random, so they do not tell two copies apart. */
const FIRST_RANDOM_PORT = 32_768;

export interface Totals {
  /** The trees, and not their processes. */
  count: number;
  processCount: number;
  ports: number[];
  memoryBytes: number;
  cpuPercent: number;
}

/** The copies of one command in one project, which are shown as one row. */
export interface Row extends Totals {
  key: string;
  lead: Leftover;
  copies: NonEmpty<Leftover>;
}

export interface Project extends Totals {
  project: string;
  rows: Row[];
}

export function totalsOf(
  holders: Pick<Leftover, 'pids' | 'ports' | 'memory_bytes' | 'cpu_percent'>[],
): Totals {
  const ports = new Set(holders.flatMap((each) => each.ports));
  return {
    count: holders.length,
    processCount: sum(holders, ({ pids }) => pids.length),
    ports: [...ports].toSorted((a, b) => a - b),
    memoryBytes: sum(holders, (each) => each.memory_bytes),
    cpuPercent: sum(holders, (each) => each.cpu_percent),
  };
}

/** Those with a port first, and then the largest. */
export function foldCopies(leftovers: Leftover[]): Row[] {
  const rows = [...groupBy(leftovers, keyOfRow)].map(([key, copies]) => ({
    key,
    lead: copies[0],
    copies,
    ...totalsOf(copies),
  }));
  return rows.toSorted(byWeight);
}

/** In the same order. */
export function groupByProject(leftovers: Leftover[]): Project[] {
  const projects = [...groupBy(leftovers, ({ project }) => project)].map(([project, some]) => ({
    project,
    rows: foldCopies(some),
    ...totalsOf(some),
  }));
  return projects.toSorted(byWeight);
}

function byWeight(a: Totals, b: Totals): number {
  return hasChosenPort(b) - hasChosenPort(a) || b.memoryBytes - a.memoryBytes;
}

/** As 1 or 0, for sorting. */
export function hasChosenPort({ ports }: Pick<Totals, 'ports'>): number {
  return Number(ports.some(isChosenPort));
}

export function isChosenPort(port: number): boolean {
  return port < FIRST_RANDOM_PORT;
}

/** Copies of a browser differ in `--user-data-dir=…`. */
export function withoutFlagValues(command: string): string {
  return command.replace(/( --[\w-]+=)\S+/g, '$1');
}

/** Two servers on two ports are two rows, so that one can be ended. */
function keyOfRow({ project, task, agent, kind, action, command, ports }: Leftover): string {
  const withoutValues = withoutFlagValues(command);
  return JSON.stringify([project, task, agent, kind, action, withoutValues, ports.filter(isChosenPort)]);
}
