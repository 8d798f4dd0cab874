import { DAY_SECS } from '../units.ts';

// Apart from the schemas, since every command loads the CLI's catalog, and that names these.

/** What a wait can be for. */
export const GOALS = ['done', 'needs_you', 'exit'] as const;
export type Goal = (typeof GOALS)[number];

/** Node's timers count in 32 bits, which is a little over this. */
const MAX_WAIT_DAYS = 24;
export const MAX_WAIT_SECS = MAX_WAIT_DAYS * DAY_SECS;
