import * as z from 'zod';
import type { Snapshot } from '../../contract/monitor/snapshot.ts';
import type { Operation, Surface } from '../../core/operations/operation.ts';
import type { RequestsOn } from '../../core/operations/table.ts';
import type { Operations } from '../../features/features.ts';
import type { Dashboard } from './dashboard.ts';
import type { Notifier } from './notifications.ts';
import type { Popover } from './popover.ts';
import type { SelfTestRuns } from './self-test-runs.ts';
import type { TerminalLink } from './terminal-link.ts';

type OfMonitor = RequestsOn<'dashboard', Operations>;

/** What the main process hands to its own operations. */
export interface AppContext {
  dashboard: Dashboard;
  popover: Popover;
  terminal: TerminalLink;
  selfTests: SelfTestRuns;
  notifier: Notifier;
  snapshot(): Snapshot;
  /** Runs one of the dashboard's operations on the monitor's thread. */
  askMonitor<Name extends keyof OfMonitor>(
    name: Name,
    argument: OfMonitor[Name]['request'],
  ): Promise<OfMonitor[Name]['response']>;
}

declare module '../../core/operations/operation.ts' {
  interface Contexts {
    /** The dashboard, for what only the main process can do. */
    window: AppContext;
    popover: AppContext;
  }
}

/** Makes operations for one of the app's pages. Their responses are the app's own values, and so have no schema. */
export function operationsFor<Page extends 'window' | 'popover'>(page: Page): Define<Page> {
  return (request, run) => ({
    surfaces: [page],
    request,
    response: z.any(),
    run: async (argument, context) => run(argument, context),
  });
}

type Define<Page extends Surface> = <Request extends z.ZodType, Response>(
  request: Request,
  run: (request: z.output<Request>, context: AppContext) => Response | Promise<Response>,
) => Operation<Request, z.ZodType<Response>, Page>;
