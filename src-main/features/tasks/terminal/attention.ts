import type { Attention } from '../../../contract/tasks/tasks.ts';

/** A program that refuses a key rings well within this, even on a busy machine. */
const ANSWER_TO_KEY_MS = 1000;
/** After its hook, an agent still draws the end of its turn, and may ring for it too. */
const END_OF_TURN_MS = 3000;

/** Whether a session wants a person, from its hooks, its alerts and what is typed. */
export class AttentionState {
  value: Attention = null;
  readonly #onChange: () => void;
  #typedAt = -Infinity;
  #doneAt = -Infinity;
  #workedAt = -Infinity;

  constructor(onChange: () => void) {
    this.#onChange = onChange;
  }

  set(attention: Attention): void {
    if (attention === 'done') this.#doneAt = performance.now();
    if (attention === this.value) return;
    this.value = attention;
    this.#onChange();
  }

  noteTyping(): void {
    this.#typedAt = performance.now();
    this.set(null);
  }

  noteWork(): void {
    this.#workedAt = performance.now();
  }

  noteAlert(alert: 'bell' | 'notification'): void {
    // An alert from an agent that is done, and has not worked since, only repeats that it is done.
    const isStillDone = this.value === 'done' && this.#workedAt < this.#doneAt + END_OF_TURN_MS;
    const answersKey = alert === 'bell' && performance.now() - this.#typedAt < ANSWER_TO_KEY_MS;
    if (!isStillDone && !answersKey) this.set('needs_you');
  }
}
