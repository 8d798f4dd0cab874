import type { MergeParams } from '../../../contract/tasks/merging.ts';
import { plural } from '../../../contract/text/quantities.ts';
import { tipOfBase } from '../git/branches.ts';
import { settleMerge } from '../lifecycle/advance-base.ts';
import { finishedWork } from '../lifecycle/finished-work.ts';
import { mergeIntoBase } from '../lifecycle/merge.ts';
import { gitFor, type Task } from '../lifecycle/task.ts';
import { leftoverFacts, withoutKept, type TaskLeftovers } from '../processes/leftovers.ts';
import { notMerged } from '../refusals/not-merged.ts';
import { settleWorktree } from '../worktrees/checkout.ts';
import { prepareVisit } from '../worktrees/visit.ts';
import { runCheck } from './check.ts';
import { commitWork } from './commit.ts';
import { foreseeMerge, type Choices, type Foresight } from './foresight.ts';
import type { Progress } from './progress.ts';

/** Enough of a check's output to show why it failed, in a refusal's facts. */
const MAX_QUOTED_LENGTH = 4000;

/** A task as it is found when its repository's turn has come. */
export interface Turn {
  task: Task;
  leftovers: TaskLeftovers;
  /** Given while its agent has a session. */
  stopAgent?: () => Promise<unknown>;
}

export interface MergeJob extends Choices, Pick<MergeParams, 'message' | 'tip'> {
  inTurn<Result>(work: (turn: Turn) => Promise<Result>): Promise<Result>;
  progress: Progress;
  env: NodeJS.ProcessEnv;
}

/** A task whose agent has gone, and whose work is all in `tip`. */
interface Ready {
  task: Task;
  tip: string;
  foresight: Foresight;
  notes: string[];
}

/**
 * Takes the steps of a merge, each of which leaves a task that can be merged again. A check may take minutes, so the
 * repository is free meanwhile, and only the commit that was checked is then merged.
 */
export async function mergeInSteps(job: MergeJob): Promise<{ task: Task; notes: string[] }> {
  const { progress, inTurn } = job;
  const ready = await inTurn((turn) => makeReady(turn, job));
  const { task, tip, foresight, notes } = ready;
  await progress.take('check', (print) => check(ready, job, print));
  if (foresight.steps.includes('check')) notes.push(...(await notesOnCheck(task, tip)));

  const isForCommitAlone = foresight.steps.includes('commit') && !job.squash;
  const message = isForCommitAlone ? null : (job.message ?? foresight.message);
  await progress.take('merge', () =>
    inTurn(async ({ task: current, stopAgent }) => {
      if (stopAgent) throw notMerged(current, 'startedMeanwhile');
      notes.push(...(await mergeIntoBase(current, { squash: job.squash, tip, message, env: job.env })));
    }),
  );
  if (job.message && foresight.message === null) {
    notes.push('No commit had to be made, so the message was not used.');
  }
  return { task, notes };
}

async function makeReady(turn: Turn, job: MergeJob): Promise<Ready> {
  const { task, leftovers, stopAgent } = turn;
  const { progress, env } = job;
  const git = gitFor(task, env);
  await settleMerge(git, task);
  const notes = await settleWorktree(git, task);
  const foresee = async (isRunning: boolean): Promise<Foresight> => {
    const foresight = await foreseeMerge(task, job, { isRunning, leftovers, env });
    if (job.tip && foresight.tip && job.tip !== foresight.tip) foresight.obstacles.add('tipChanged');
    foresight.obstacles.refuseIfAny();
    return foresight;
  };

  let foresight = await foresee(stopAgent !== undefined);
  progress.expect(foresight.steps);
  if (stopAgent || foresight.steps.includes('leftovers')) {
    await endProcesses(turn, foresight, progress);
    notes.push(...leftovers.notes);
    // An agent or a server may write files as it exits.
    foresight = await foresee(false);
    progress.expect(foresight.steps);
  }

  await progress.take('commit', async (onOutput) => {
    const message = job.message ?? (job.squash ? foresight.message : null);
    notes.push(...(await commitWork(task, { message, env, onOutput })).notes);
  });
  return { task, tip: await finishedWork(git, task), foresight, notes };
}

async function endProcesses(
  { task, leftovers, stopAgent }: Turn,
  { steps }: Foresight,
  progress: Progress,
): Promise<void> {
  const seeToLeftovers = async (print: (text: string) => void): Promise<void> => {
    const left = withoutKept(await (stopAgent ? leftovers.settle() : leftovers.tidy()));
    print(leftovers.notes.join('\n'));
    if (left.length === 0) return;
    throw notMerged(
      task,
      leftovers.isToEnd ? 'leftoversSurvived' : 'leftoversAfterStop',
      leftoverFacts(left),
    );
  };
  await progress.take('stop', async (print) => {
    await stopAgent?.();
    if (!steps.includes('leftovers')) await seeToLeftovers(print);
  });
  await progress.take('leftovers', seeToLeftovers);
}

async function check(
  { task, foresight }: Ready,
  { env, progress }: MergeJob,
  onOutput: (text: string) => void,
): Promise<void> {
  const command = foresight.check ?? '';
  const { signal } = progress.cancellation;
  const exitCode = await runCheck(command, await prepareVisit(task, env), { onOutput, signal });
  if (signal.aborted) throw notMerged(task, 'checkCancelled');
  if (exitCode === 0) return;
  throw notMerged(task, 'checkFailed', {
    command,
    exitCode,
    output: progress.outputOf('check').slice(-MAX_QUOTED_LENGTH),
  });
}

/** Two tasks can each pass a check, and fail it together. */
async function notesOnCheck(task: Task, tip: string): Promise<string[]> {
  const git = gitFor(task);
  const unseen = await git.count(await tipOfBase(git, task.base_branch), `^${tip}`);
  if (unseen === 0) return [];
  return [
    `The check ran without ${plural(unseen, 'newer commit')} of ${task.base_branch}, so the two together are untested. Run your tests on ${task.base_branch} now, and next time sync before you merge.`,
  ];
}
