import * as z from 'zod';
import { RELEASE_ROUTES } from './routes.ts';

export const releaseRouteSchema = z.enum(RELEASE_ROUTES);
export type ReleaseRoute = z.infer<typeof releaseRouteSchema>;

export const releaseSchema = z.object({
  route: releaseRouteSchema,
  takes: z.int().describe('The most PTYs that it can be made to give up'),
  only_inherited: z.boolean().optional().describe('It is a shell, or runs in one, and opened none of them'),
  setback: z.string().optional().describe('How this route has just failed, when it is tried all the same'),
  why_no_debugger: z.string().optional(),
  asks_for_password: z.boolean().optional(),
  needs_capability: z
    .boolean()
    .optional()
    .describe('Under Yama, the password gives the debugger CAP_SYS_PTRACE'),
});
export type Release = z.infer<typeof releaseSchema>;

export const leftSchema = z.object({
  count: z.int(),
  what: z.string().describe('In words, such as "10 PTYs"'),
  reason: z.string(),
  run: z.array(z.string()).optional().describe('The command that would free them too'),
});
/** A part of a target that a remedy leaves as it is. */
export type Left = z.infer<typeof leftSchema>;

export const tmuxSessionSchema = z.object({
  id: z.string(),
  name: z.string(),
  folder: z.string().optional().describe('Of the shell in its first pane'),
  pty_count: z.int(),
  silent_secs: z.number(),
});
export type TmuxSession = z.infer<typeof tmuxSessionSchema>;

export const resumeSchema = z
  .object({
    folder: z.string(),
    command: z.string(),
    line: z.string().describe('Both, to paste into a shell'),
  })
  .describe('How to take up the latest conversation of this agent again');
export type Resume = z.infer<typeof resumeSchema>;
