import type { Attention } from '../../../contract/tasks/tasks.ts';
import type { Alert } from './alerts.ts';

/** A program that refuses a key rings well within this, even on a busy machine. */
const ANSWER_TO_KEY_MS = 1000;
/** After its hook, an agent still draws the end of its turn, and may ring for it too. */
const END_OF_TURN_MS = 3000;

/** Whether a session wants a person, from its hooks, its alerts and what is typed. */
export class AttentionState {
  value: Attention = null;
  readonly #onChange: (isNews: boolean) => void;
  #wasNews = false;
  #typedAt = -Infinity;
  #doneAt = -Infinity;
  #workedAt = -Infinity;

  constructor(onChange: (isNews: boolean) => void) {
    this.#onChange = onChange;
  }

  set(attention: Attention, isNews: boolean): void {
    if (attention === 'done') this.#doneAt = performance.now();
    // A bell that a key caused sent no notification, so a real call that follows it still has to.
    const isFirstNews = isNews && !this.#wasNews;
    if (attention === this.value && !isFirstNews) return;
    this.value = attention;
    this.#wasNews = isNews;
    this.#onChange(isNews);
  }

  noteTyping(): void {
    this.#typedAt = performance.now();
    this.set(null, false);
  }

  noteWork(): void {
    this.#workedAt = performance.now();
  }

  noteAlert(alert: Alert): void {
    if (alert === 'finished') {
      this.set('done', true);
      return;
    }
    // An alert from an agent that is done, and has not worked since, only repeats that it is done.
    const isStillDone = this.value === 'done' && this.#workedAt < this.#doneAt + END_OF_TURN_MS;
    if (isStillDone) return;
    const answersKey = alert === 'bell' && performance.now() - this.#typedAt < ANSWER_TO_KEY_MS;
    this.set('needs_you', !answersKey);
  }
}
