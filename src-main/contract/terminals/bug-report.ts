import * as z from 'zod';
import { processRefSchema } from '../processes/process.ts';

export const bugReportSchema = processRefSchema.extend({
  name: z.string(),
  program_version: z.string().nullable(),
  node_pty_version: z.string().nullable().describe('Of the node-pty that is installed with it'),
  markdown: z.string().describe('The report, with secrets and the home folder masked'),
});
export type BugReport = z.infer<typeof bugReportSchema>;
