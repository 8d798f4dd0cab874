import { setTimeout as delay } from 'node:timers/promises';
import type { MergeChoices, MergeStep, StepProgress } from '../../../../contract/tasks/merging.ts';
import { escapeControls } from '../../../../contract/text/display-text.ts';
import { THIS_PROCESS } from '../../../../features/tasks/client/connection.ts';
import { mergePreview, mergeProgress, mergeTask } from '../../../../features/tasks/operations/merge.ts';
import { ifPossible } from '../../../../system/log.ts';
import type { OutputFlags } from '../../render/page.ts';
import { action, changedTo } from './action.ts';
import { editMessage } from './editor.ts';
import { taskAt, type RepoFlag } from './operand.ts';

/** Often enough for a check's output to read as it comes. */
const ASK_AGAIN_MS = 200;
const STEP_WORDS: Record<MergeStep, string> = {
  stop: 'Stopping its agent…',
  leftovers: 'Ending what it left running…',
  commit: 'Committing its work…',
  check: 'Running the check…',
  merge: 'Merging…',
};
/** What the other steps print comes as notes, with the result. */
const PRINTING_STEPS: MergeStep[] = ['commit', 'check'];

interface MergeFlags
  extends RepoFlag, OutputFlags, Pick<MergeChoices, 'squash' | 'leftovers' | 'stop' | 'commit'> {
  message?: string;
  edit?: boolean;
}

export const run = action('merge', async (flags: MergeFlags, word) => {
  const { squash, leftovers, stop, commit } = flags;
  const choices = { ...(await taskAt(flags, word)), squash, leftovers, stop, commit };
  const message = flags.edit ? await askForMessage(choices, flags.message) : flags.message;

  const id = crypto.randomUUID();
  const merging = mergeTask.run({ ...choices, message, progress_id: id }, THIS_PROCESS);
  if (!flags.json) await showProgress(id, merging);
  return changedTo(await merging);
});

/** Nobody is made to write a message for a merge that needs none, or that will be refused. */
async function askForMessage(choices: MergeChoices, given?: string): Promise<string | undefined> {
  const { obstacles, message } = await mergePreview.run(choices, THIS_PROCESS);
  if (obstacles.length > 0 || message === null) return given;
  return editMessage(choices.project_root, given ?? message);
}

async function showProgress(id: string, merging: Promise<unknown>): Promise<void> {
  const ended = Promise.allSettled([merging]).then(() => true);
  const printedLengths = new Map<MergeStep, number>();
  for (let isOver = false; !isOver;) {
    isOver = await Promise.race([ended, delay(ASK_AGAIN_MS, false, { ref: false })]);
    const steps =
      (await ifPossible('follow the merge', () => mergeProgress.run({ progress_id: id }, THIS_PROCESS))) ??
      [];
    for (const step of steps.filter(({ state }) => state !== 'waiting')) {
      const isNamed = process.stderr.isTTY && steps.length > 1 && !printedLengths.has(step.step);
      if (isNamed) process.stderr.write(`${STEP_WORDS[step.step]}\n`);
      printedLengths.set(step.step, printLines(step, printedLengths.get(step.step) ?? 0));
    }
  }
}

/** Returns how much of the step's output has now been printed. A line waits for its end while the step runs. */
function printLines({ step, state, output, omitted }: StepProgress, printed: number): number {
  if (!PRINTING_STEPS.includes(step)) return 0;
  if (printed < omitted) process.stderr.write('…\n');
  const start = Math.max(0, printed - omitted);
  const end = state === 'running' ? Math.max(start, output.lastIndexOf('\n') + 1) : output.length;
  const lines = end > start ? output.slice(start, end).replace(/\n$/, '').split('\n') : [];
  for (const line of lines) process.stderr.write(`${line.split('\t').map(escapeControls).join('\t')}\n`);
  return omitted + end;
}
