import type { Feature } from '../../core/feature.ts';
import { endLeftovers } from './ending/remedy.ts';
import { LEFTOVER_EVENTS } from './monitor/alerts.ts';
import { MemoryHistory } from './monitor/history.ts';
import type { TitleOfTask } from './monitor/titles.ts';
import { LeftoverWatch } from './monitor/watch.ts';
import type { LeftoverOperations } from './operations.ts';
import { statusOfLeftovers } from './status.ts';
import type { Terminals } from './survey.ts';

/** Shows what agents run and have left running, and ends a leftover whole. */
export function leftovers(terminals: Terminals, titleOf: TitleOfTask): Feature<LeftoverOperations> {
  return {
    id: 'leftovers',
    events: LEFTOVER_EVENTS,
    remedies: [endLeftovers(terminals)],
    watch: (host) => new LeftoverWatch(host, terminals, titleOf),
    status: { topic: 'Leftovers', read: (scan) => statusOfLeftovers(scan, terminals) },
    recap: (history, span) => ({ memory_peak: new MemoryHistory(history).peak(span) }),
    operations: async () => (await import('./operations.ts')).leftoverOperations(terminals),
  };
}
