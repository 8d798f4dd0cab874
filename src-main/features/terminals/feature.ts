import type { Feature } from '../../core/feature.ts';
import { TERMINAL_EVENTS } from './alerts/events.ts';
import { close } from './close/close.ts';
import { recapOfPool } from './history/recap.ts';
import { release } from './release/release.ts';
import { cleanAll } from './remedies/clean-all.ts';
import { end } from './remedies/end.ts';
import { withGentlerOffers } from './remedies/offers.ts';
import type { SessionHost } from './restart/restart-task.ts';
import { restartWith } from './restart/restart.ts';
import { statusOfPool } from './status.ts';
import { TerminalWatch } from './watch.ts';

/** Finds who is draining the pool of pseudo-terminals, and frees them. */
export function terminals(sessionHost: SessionHost): Feature<typeof import('./operations/index.ts')> {
  return {
    id: 'usage',
    events: TERMINAL_EVENTS,
    remedies: [release, restartWith(sessionHost), { ...end, advise: withGentlerOffers }, close, cleanAll],
    watch: (host) => new TerminalWatch(host),
    status: { topic: 'Terminals', read: statusOfPool },
    recap: recapOfPool,
    operations: () => import('./operations/index.ts'),
  };
}
