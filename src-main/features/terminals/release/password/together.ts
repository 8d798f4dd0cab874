import { setImmediate as nextTurn } from 'node:timers/promises';
import type { PromptRefusal } from '../../../../system/privilege.ts';
import type { Debugger } from '../access/probe.ts';
import { debuggerProgram } from '../debugger/program.ts';
import type { Job, Report } from '../job.ts';
import type { Setting } from './prompters.ts';
import { runBehindPassword } from './run.ts';

interface Batch {
  jobs: Job[];
  answer: Promise<Report[] | PromptRefusal>;
}

let gathering: Batch | null = null;

/** The executor acts on all the targets of a plan in one turn of the event loop, and they share one prompt. */
export async function runWithOnePassword(
  tool: Debugger,
  job: Job,
  setting: Setting,
): Promise<Report | PromptRefusal> {
  gathering ??= startBatch(tool, setting);
  const { jobs, answer } = gathering;
  const position = jobs.push(job) - 1;
  const reports = await answer;
  return typeof reports === 'string' ? reports : (reports[position] as Report);
}

function startBatch(tool: Debugger, setting: Setting): Batch {
  const jobs: Job[] = [];
  const answer = nextTurn().then(() => {
    gathering = null;
    return runBehindPassword({ program: debuggerProgram(tool, jobs), jobCount: jobs.length, ...setting });
  });
  return { jobs, answer };
}
