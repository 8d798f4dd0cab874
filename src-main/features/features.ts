import type { OperationsOf, RequestsOn } from '../core/operations/table.ts';
import { TERMINALS } from './handovers.ts';
import { hungApps } from './hung/feature.ts';
import { leftovers } from './leftovers/feature.ts';
import { restartTask, tasks, titleOfTask } from './tasks/feature.ts';
import { terminals } from './terminals/feature.ts';

/** In the order in which their findings are shown. What one needs of another is handed over here. */
export const FEATURES = [terminals({ restartTask }), leftovers(TERMINALS, titleOfTask), hungApps, tasks];

export type Operations = OperationsOf<(typeof FEATURES)[number]>;

// This is how the renderer, which imports only the contract, gets their types.
declare module '../contract/app/ipc.ts' {
  interface Requests extends RequestsOn<'dashboard', Operations> {}
}
