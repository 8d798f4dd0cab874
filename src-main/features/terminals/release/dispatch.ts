import { setImmediate as nextTurn } from 'node:timers/promises';
import type { ObservedProcess } from '../../../core/processes/observation.ts';
import type { PromptRefusal } from '../../../system/privilege.ts';
import { createSerial } from '../../../system/serial.ts';
import type { Debugger } from './access/probe.ts';
import { debuggerProgram } from './debugger/program.ts';
import { inspectorProgram } from './inspector/program.ts';
import type { Job, Report } from './job.ts';
import type { Setting } from './password/prompters.ts';
import { runBehindPassword } from './password/run.ts';
import { runJob } from './run-job.ts';

interface Errand {
  subject: ObservedProcess;
  job: Job;
  /** Null for the inspector. */
  tool: Debugger | null;
}

type Answer = Report | PromptRefusal;

/** Two inspectors would want the same port, and two debuggers would lengthen each other's pause. */
const inTurn = createSerial();
/** The executor acts on all the targets of a plan in one turn of the event loop, and they make one batch. */
let gathering: { errands: Errand[]; started: Promise<Map<Errand, Promise<Answer>>> } | null = null;

/** Runs a job along with the others of its plan, with one password for all that need one. */
export async function dispatch(errand: Errand, setting: Setting): Promise<Answer> {
  if (!gathering) {
    const errands: Errand[] = [];
    const started = nextTurn().then(() => {
      gathering = null;
      return startAll(errands, setting);
    });
    gathering = { errands, started };
  }
  gathering.errands.push(errand);
  const answers = await gathering.started;
  return answers.get(errand) as Promise<Answer>;
}

function startAll(errands: Errand[], setting: Setting): Map<Errand, Promise<Answer>> {
  // The oldest holder owns a shared leak. Were it first, each of the others would be a new finding for a moment.
  const youngestFirst = errands.toSorted(
    ({ subject: a }, { subject: b }) => a.ageSecs - b.ageSecs || b.pid - a.pid,
  );
  const guarded = youngestFirst.filter(({ tool }) => tool?.needsCapability);
  let prompt: Promise<Report[] | PromptRefusal> | undefined;

  async function start(errand: Errand): Promise<Answer> {
    const { job, tool } = errand;
    if (!tool) return inTurn(() => runJob(inspectorProgram(job)));
    if (!tool.needsCapability) return inTurn(() => runJob(debuggerProgram(tool, [job])));

    const jobs = guarded.map((each) => each.job);
    prompt ??= inTurn(() =>
      runBehindPassword({ program: debuggerProgram(tool, jobs), jobCount: jobs.length, ...setting }),
    );
    const reports = await prompt;
    return typeof reports === 'string' ? reports : (reports[guarded.indexOf(errand)] as Report);
  }
  return new Map(youngestFirst.map((errand) => [errand, start(errand)]));
}
