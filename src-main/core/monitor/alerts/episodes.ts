import type { Alert } from '../../../contract/monitor/snapshot.ts';

export interface Condition extends Alert {
  /** False when it is too mild to start an episode, but not mild enough to end one. */
  triggers: boolean;
  /** What the history says when it is over. */
  ending?: string;
  skipsWebhook?: boolean;
}

export function isPoolLevel(key: string): boolean {
  return key.startsWith('pool:');
}

/** Turns conditions that hold scan after scan into one alert per episode. */
export class Episodes {
  #open: Set<string>;
  readonly #onEnd: (key: string) => void;

  /** `announced` has the episodes that an earlier monitor left open. */
  constructor(onEnd: (key: string) => void = () => {}, announced: string[] = []) {
    this.#onEnd = onEnd;
    this.#open = new Set(announced);
  }

  get open(): string[] {
    return [...this.#open];
  }

  /** Returns the alerts of the episodes that begin now. */
  update(conditions: Condition[]): Omit<Condition, 'triggers'>[] {
    const begun = conditions.filter(({ key, triggers }) => triggers && !this.#open.has(key));
    const wereOpen = this.#open;
    this.#open = new Set(
      conditions.filter(({ key, triggers }) => triggers || this.#open.has(key)).map(({ key }) => key),
    );
    for (const key of wereOpen) if (!this.#open.has(key)) this.#onEnd(key);
    // A pool that jumps past several levels needs only the loudest alert.
    const milder = begun.filter(({ key }) => isPoolLevel(key)).slice(0, -1);
    return begun
      .filter((condition) => !milder.includes(condition))
      .map(({ triggers: _triggers, ...alert }) => alert);
  }
}
