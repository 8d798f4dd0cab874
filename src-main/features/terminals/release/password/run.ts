import type { PromptRefusal } from '../../../../system/privilege.ts';
import { lastWordsIn, readAll, withJobFiles, type JobFiles } from '../job-files.ts';
import { reportSchema, type Report } from '../job.ts';
import { describeOverdue, reportOfSilentEnd, WAIT_LIMIT_SECS, waitUntil } from '../run-job.ts';
import type { Program } from '../run-job.ts';
import { ask } from './ask.ts';
import { MARK, withRightToAttach } from './command.ts';
import { findPrompters, type Setting } from './prompters.ts';

interface Errand extends Setting {
  /** Its order has this many jobs. */
  program: Program;
  jobCount: number;
}

/** Asks for a password once, and runs a debugger for each job. Gives a report for each, or why none ran. */
export async function runBehindPassword(errand: Errand): Promise<Report[] | PromptRefusal> {
  for (const prompter of findPrompters(errand)) {
    const answer = await withJobFiles(errand.program.order, async (files) => {
      const refusal = await ask(prompter, withRightToAttach(errand.program, errand.jobCount, files), files);
      return refusal ?? collectReports(errand, files);
    });
    if (answer !== 'unavailable') return answer;
  }
  return 'unavailable';
}

async function collectReports({ program, jobCount }: Errand, files: JobFiles): Promise<Report[]> {
  const finished = (): string[] => readAll(files.report).split(MARK).slice(1, -1);
  const reports: Report[] = [];
  while (reports.length < jobCount) {
    await waitUntil(() => finished().length > reports.length, WAIT_LIMIT_SECS);
    const text = finished()[reports.length];
    if (text === undefined) throw new Error(describeOverdue(program.name));
    reports.push(
      text ? reportSchema.parse(JSON.parse(text)) : reportOfSilentEnd(program.name, lastWordsIn(files)),
    );
  }
  return reports;
}
