import { GOALS, type Goal } from '../../../contract/tasks/goals.ts';
import type { Waited, WaitParams } from '../../../contract/tasks/steering.ts';
import { isLive, nameOf } from '../../../contract/tasks/tasks.ts';
import { stateWithoutSession, type TaskState } from '../lifecycle/summary.ts';
import { briefOf, type Task } from '../lifecycle/task.ts';
import { refuseIfAgentElsewhere } from '../processes/agent-mark.ts';
import { refusal } from '../refusals/refusal.ts';
import { untilSession } from '../terminal/until.ts';
import { Deadline } from './deadline.ts';
import { goalsAfterExit, goalsReachedBy } from './goals.ts';
import type { Located } from './registry.ts';
import type { Run } from './run.ts';

type Entry = Waited['tasks'][number];

/** Each task counts from the moment that it reaches a goal. The wait ends as soon as its outcome is certain. */
export async function waitFor(located: Located[], params: WaitParams, hangup: AbortSignal): Promise<Waited> {
  const wanted = params.until ?? [...GOALS];
  const deadline = new Deadline(params.timeout_secs, hangup);
  const isMissed = ({ reached, status }: Entry): boolean => reached === null && !isLive(status);
  const isReached = ({ reached }: Entry): boolean => reached !== null;
  const decides = params.any ? isReached : isMissed;

  const waits = located.map(async ({ task, run }) => {
    const entry = await (run ? afterWait(run, wanted, deadline.signal) : withoutAgent(task, wanted));
    if (decides(entry)) deadline.cancel();
    return entry;
  });
  const tasks = await Promise.all(waits).finally(() => deadline.cancel());
  if (params.any ? tasks.some(isReached) : tasks.every(isReached)) return { outcome: 'reached', tasks };
  const hasFailed = params.any ? tasks.every(isMissed) : tasks.some(isMissed);
  return { outcome: hasFailed ? 'missed' : 'timed_out', tasks };
}

async function afterWait(run: Run, wanted: Goal[], signal: AbortSignal): Promise<Entry> {
  const reached = (): Goal | null => goalsReachedBy(run).find((goal) => wanted.includes(goal)) ?? null;
  await untilSession(run.session, () => reached() !== null, signal);
  const entry = entryOf(run.task, run.state, reached());
  const next = await run.successor;
  return next ? afterWait(next, wanted, signal) : entry;
}

async function withoutAgent(task: Task, wanted: Goal[]): Promise<Entry> {
  await refuseIfAgentElsewhere(task);
  const state = await stateWithoutSession(task);
  if (state.status === 'draft') throw refusal('neverStarted', { task: nameOf(task) });
  return entryOf(task, state, goalsAfterExit(state.attention).find((goal) => wanted.includes(goal)) ?? null);
}

function entryOf(task: Task, { status, attention, exit_code }: TaskState, reached: Goal | null): Entry {
  return { ...briefOf(task, status), project_root: task.home, attention, exit_code, reached };
}
