export const SECOND_MS = 1000;
export const MINUTE_MS = 60 * SECOND_MS;
export const HOUR_MS = 60 * MINUTE_MS;
export const DAY_MS = 24 * HOUR_MS;

export const MINUTE_SECS = 60;
export const HOUR_SECS = 60 * MINUTE_SECS;
export const DAY_SECS = 24 * HOUR_SECS;

export const KIB = 1024;
export const MIB = 1024 * KIB;
export const GIB = 1024 * MIB;

/** The whole, as a percentage. */
export const PERCENT = 100;

/** The last TCP port. */
export const MAX_PORT = 65_535;
