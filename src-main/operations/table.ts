import type * as z from 'zod';
import { parseRequest } from '../contract/app/parse-request.ts';
import type { RpcMethods } from '../system/rpc-server.ts';
import * as agents from './agents.ts';
import * as apps from './apps.ts';
import * as bugReport from './bug-report.ts';
import * as history from './history.ts';
import * as hung from './hung.ts';
import * as limit from './limit.ts';
import * as monitor from './monitor.ts';
import type { Contexts, Operation, Surface } from './operation.ts';
import * as remedies from './remedies.ts';
import * as settings from './settings.ts';
import * as tasks from './tasks.ts';
import * as usage from './usage.ts';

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
declare module '../contract/app/ipc.ts' {
  interface Requests extends DashboardOperations {}
}

/** Runs an operation for a caller in another process, and checks what goes in and what comes out. */
export async function perform<On extends Surface>(
  surface: On,
  name: string,
  argument: unknown,
  context: Contexts[On],
): Promise<unknown> {
  const entry = offeredOn(surface).get(name);
  if (!entry) throw new Error('There is no such request.');
  const response = await entry.run(parseRequest(entry.request, argument), context);
  return entry.response.parse(response);
}

/** The methods of a control socket. */
export function socketMethods(currentContext: () => Contexts['socket']): RpcMethods {
  const methods: RpcMethods = {};
  for (const name of offeredOn('socket').keys()) {
    methods[name] = (params) => perform('socket', name, params, currentContext());
  }
  return methods;
}

export function offeredOn(surface: Surface): Map<string, Operation> {
  const entries = Object.entries<Operation>(OPERATIONS);
  return new Map(entries.filter(([, { surfaces }]) => surfaces.includes(surface)));
}
