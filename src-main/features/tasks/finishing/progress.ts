import { stripVTControlCharacters } from 'node:util';
import type { MergeStep, StepProgress } from '../../../contract/tasks/merging.ts';

/** A test run may print megabytes, and why it failed is at the end. */
const MAX_OUTPUT_LENGTH = 200_000;
/** A client asks for the last time just after its merge has ended, so few need be remembered. */
const MAX_REMEMBERED = 20;

/** How far one merge is. */
export class Progress {
  readonly cancellation = new AbortController();
  steps: StepProgress[] = [];
  isOver = false;

  /** These follow the steps that have been taken. */
  expect(steps: MergeStep[]): void {
    const taken = this.steps.filter(({ state }) => state === 'done');
    const toCome = steps.filter((step) => !taken.some((each) => each.step === step));
    this.steps = [
      ...taken,
      ...toCome.map((step): StepProgress => ({ step, state: 'waiting', output: '', omitted: 0 })),
    ];
  }

  /** Does nothing for a step that is not expected. */
  async take(step: MergeStep, work: (print: (text: string) => void) => Promise<void>): Promise<void> {
    const progress = this.steps.find((each) => each.step === step);
    if (!progress) return;
    progress.state = 'running';
    try {
      await work((text) => append(progress, text));
      progress.state = 'done';
    } catch (error) {
      progress.state = 'failed';
      throw error;
    }
  }

  outputOf(step: MergeStep): string {
    return this.steps.find((each) => each.step === step)?.output ?? '';
  }
}

/** The merges under way, and the latest that are over, by the ids that their clients chose. */
export class Merges extends Map<string, Progress> {
  begin(id: string | null | undefined): Progress {
    const over = [...this].filter(([, progress]) => progress.isOver);
    for (const [oldId] of over.slice(0, -MAX_REMEMBERED)) this.delete(oldId);
    const progress = new Progress();
    if (id) this.set(id, progress);
    return progress;
  }
}

function append(progress: StepProgress, text: string): void {
  const output = progress.output + stripVTControlCharacters(text).replaceAll('\r\n', '\n');
  const excess = Math.max(0, output.length - MAX_OUTPUT_LENGTH);
  progress.output = output.slice(excess);
  progress.omitted += excess;
}
