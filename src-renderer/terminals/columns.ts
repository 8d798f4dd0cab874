import { create } from 'zustand';
import type { ProcessReport } from '../../src-main/contract/terminals/usage.ts';

type PlainField = {
  [Key in keyof ProcessReport]: ProcessReport[Key] extends string | number ? Key : never;
}[keyof ProcessReport];

export interface Column {
  key: PlainField;
  title: string;
  /** Set for numbers, which align right and sort largest first. */
  decimals?: number;
  /** Hidden when the table is narrow. */
  minor?: boolean;
}

export const COLUMNS: Column[] = [
  { key: 'name', title: 'Process' },
  { key: 'pid', title: 'PID', decimals: 0 },
  { key: 'pty_count', title: 'Terminals', decimals: 0 },
  { key: 'leaked_count', title: 'Leaked', decimals: 0 },
  { key: 'idle_count', title: 'Idle', decimals: 0, minor: true },
  { key: 'cpu_percent', title: 'CPU %', decimals: 1, minor: true },
  { key: 'memory_mb', title: 'Resident MB', decimals: 0, minor: true },
];

export interface Sort {
  key: Column['key'];
  descending: boolean;
}

const collator = new Intl.Collator();

export function sortProcesses(processes: ProcessReport[], { key, descending }: Sort): ProcessReport[] {
  return processes.toSorted((a, b) => {
    const [left, right] = [a[key], b[key]];
    const order = typeof left === 'number' ? left - Number(right) : collator.compare(left, String(right));
    return (descending ? -order : order) || a.pid - b.pid;
  });
}

export function textOfCell(row: ProcessReport, { key, decimals }: Column): string {
  const value = row[key];
  return typeof value === 'number' ? value.toFixed(decimals) : value;
}

export function cellClass({ key, decimals, minor }: Column): string {
  return [key, key === 'name' && 'cut', decimals !== undefined && 'number', minor && 'minor']
    .filter(Boolean)
    .join(' ');
}

interface Browsing {
  query: string;
  sort: Sort;
  isByProgram: boolean;
}

/** Outside the view, so that the search and the order survive a visit to another view. */
export const useBrowsing = create<Browsing>(() => ({
  query: '',
  isByProgram: false,
  sort: { key: 'pty_count', descending: true },
}));
