import * as z from 'zod';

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

/** The descriptor on which a route's program writes its report, as one line. It is a file, never a pipe. */
export const REPORT_FD = 3;
/** The one from which it reads what to do, as JSON. */
export const ORDER_FD = 4;

/** What a route's program is told. It needs nothing more of Honk, which may be gone by then. */
export interface Job {
  pid: number;
  start_id: string;
  executable: string | null;
  ptys: {
    id: string;
    index: number;
    /** A path to its slave, and when that node last changed. */
    node: string;
    stamp: number;
    descriptors: { fd: number; end: 'master' | 'slave' }[];
    /** The process only inherited this master, so output that waits in it is not its own. */
    is_inherited: boolean;
  }[];
  /** Any other process may have become a user of one of those PTYs since Honk looked. */
  known_pids: number[];
}

export const reportSchema = z.object({
  /** By the id of the PTY, as `left` is. */
  taken: z.array(z.string()),
  left: z.record(z.string(), z.enum(WHY_LEFT)),
  paused_ms: z.number().optional(),
  /** In words that can follow a colon. Some PTYs may have been taken before it. */
  error: z.string().optional(),
});
export type Report = z.infer<typeof reportSchema>;
