import type * as z from 'zod';
import * as apps from '../../features/hung/apps.ts';
import * as hung from '../../features/hung/operations.ts';
import * as tasks from '../../features/tasks/operations.ts';
import * as agents from '../../features/terminals/operations/agents.ts';
import * as bugReport from '../../features/terminals/operations/bug-report.ts';
import * as limit from '../../features/terminals/operations/limit.ts';
import * as usage from '../../features/terminals/operations/usage.ts';
import * as history from './history.ts';
import * as monitor from './monitor.ts';
import { runChecked, type Contexts, type Operation, type Surface } from './operation.ts';
import * as remedies from './remedies.ts';
import * as settings from './settings.ts';

/** Every export of these files is an operation. A command imports its own, and so loads no other. */
const OPERATIONS = {
  ...usage,
  ...remedies,
  ...hung,
  ...history,
  ...monitor,
  ...settings,
  ...limit,
  ...bugReport,
  ...tasks,
  ...apps,
  ...agents,
};

type Table = typeof OPERATIONS;
export type NameOn<On extends Surface> = {
  [Name in keyof Table]: On extends Table[Name]['surfaces'][number] ? Name : never;
}[keyof Table];
export type ResponseOf<Name extends keyof Table> = z.output<Table[Name]['response']>;
type DashboardOperations = {
  [Name in NameOn<'dashboard'>]: {
    request: z.input<Table[Name]['request']>;
    response: ResponseOf<Name>;
  };
};

// This is how the renderer, which imports only the contract, gets their types.
declare module '../../contract/app/ipc.ts' {
  interface Requests extends DashboardOperations {}
}

/** Runs an operation for a caller in another process. */
export async function perform<On extends Surface>(
  surface: On,
  name: string,
  argument: unknown,
  context: Contexts[On],
): Promise<unknown> {
  const entry = offeredOn(surface).get(name);
  if (!entry) throw new Error('There is no such request.');
  return runChecked(entry, argument, context);
}

export function offeredOn(surface: Surface): Map<string, Operation> {
  const entries = Object.entries<Operation>(OPERATIONS);
  return new Map(entries.filter(([, { surfaces }]) => surfaces.includes(surface)));
}
