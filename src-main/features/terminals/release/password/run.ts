import { spawn } from 'node:child_process';
import { STDERR } from '../../../../core/processes/observation.ts';
import { withhold } from '../../../../system/descriptors.ts';
import type { PromptRefusal } from '../../../../system/privilege.ts';
import { lastWordsIn, readAll, withJobFiles, type JobFiles } from '../job-files.ts';
import { reportSchema, type Report } from '../job.ts';
import { describeOverdue, follow, reportOfSilentEnd, WAIT_LIMIT_SECS, waitUntil } from '../run-job.ts';
import type { Program } from '../run-job.ts';
import { MARK, withRightToAttach } from './command.ts';
import { findPrompters, type Prompter } from './prompters.ts';

interface Errand {
  /** Its order has this many jobs. */
  program: Program;
  jobCount: number;
  isOnTerminal: boolean;
}

/** Asks for a password once, and runs a debugger for each job. Gives a report for each, or why none ran. */
export async function runBehindPassword(errand: Errand): Promise<Report[] | PromptRefusal> {
  for (const prompter of findPrompters(errand.isOnTerminal)) {
    const answer = await withJobFiles(errand.program.order, async (files) => {
      const refusal = await ask(prompter, errand, files);
      return refusal ?? collectReports(errand, files);
    });
    if (answer !== 'unavailable') return answer;
  }
  return 'unavailable';
}

/** Null once the password is accepted. It has no time limit, since a person is answering. */
async function ask(prompter: Prompter, errand: Errand, files: JobFiles): Promise<PromptRefusal | null> {
  const [file, ...flags] = prompter.argv;
  const child = spawn(file, [...flags, ...withRightToAttach(errand.program, errand.jobCount)], {
    cwd: '/',
    // Its refusals are told apart by their words.
    env: { ...process.env, LC_ALL: 'C' },
    stdio: [files.order, files.report, files.errors, ...withhold(STDERR + 1)],
  });
  const seen = follow(child);
  const hasStarted = (): boolean => readAll(files.report).startsWith(MARK);

  // Ctrl-C reaches the prompter too, and at a prompt it means no.
  let wasInterrupted = false;
  const noteInterrupt = (): void => {
    wasInterrupted = true;
  };
  if (errand.isOnTerminal) process.on('SIGINT', noteInterrupt);
  await waitUntil(() => hasStarted() || seen.hasEnded, Infinity);
  process.off('SIGINT', noteInterrupt);

  if (hasStarted()) return null;
  if (wasInterrupted || child.signalCode === 'SIGINT') return 'cancelled';
  const refusal = prompter.whyRefused(child.exitCode, readAll(files.errors).trim());
  if (refusal) return refusal;
  throw new Error(`${prompter.name} did not start the debugger (${seen.error ?? lastWordsIn(files)})`);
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
