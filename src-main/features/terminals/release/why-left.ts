/** Why a leaked PTY stays with its process. */
export const WHY_LEFT = [
  // Known from a scan.
  'shared',
  'fresh',
  'stdio',
  'watched',
  'paired',
  // Known only from inside the process.
  'changed',
  'unread',
  'kept',
  'failed',
] as const;
export type WhyLeft = (typeof WHY_LEFT)[number];
