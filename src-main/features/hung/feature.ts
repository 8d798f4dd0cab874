import type { Feature } from '../../core/feature.ts';
import { HUNG_EVENTS } from './alerts.ts';
import { resume } from './resume.ts';
import { statusOfApps } from './status.ts';
import { HungWatch } from './watch.ts';

/** Says which apps have stopped responding, and helps to resume or diagnose them. */
export const hungApps: Feature<typeof import('./operations.ts')> = {
  id: 'hangs',
  events: HUNG_EVENTS,
  remedies: [resume],
  watch: (host) => new HungWatch(host),
  status: { topic: 'Hung apps', read: statusOfApps },
  operations: () => import('./operations.ts'),
};
