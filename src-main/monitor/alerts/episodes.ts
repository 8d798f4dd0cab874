import type { Alert } from '../../contract/monitor/snapshot.ts';

export interface Condition extends Alert {
  /** False when it is too mild to start an episode, but not mild enough to end one. */
  triggers: boolean;
}

/** Turns conditions that hold scan after scan into one alert per episode. */
export class Episodes {
  #open = new Set<string>();
  readonly #onEnd: (key: string) => void;

  constructor(onEnd: (key: string) => void = () => {}) {
    this.#onEnd = onEnd;
  }

  /** Returns the alerts of the episodes that begin now. */
  update(conditions: Condition[]): Alert[] {
    const begun = conditions.filter(({ key, triggers }) => triggers && !this.#open.has(key));
    const wereOpen = this.#open;
    this.#open = new Set(
      conditions.filter(({ key, triggers }) => triggers || this.#open.has(key)).map(({ key }) => key),
    );
    for (const key of wereOpen) if (!this.#open.has(key)) this.#onEnd(key);
    // A pool that jumps past several levels needs only the loudest alert.
    const milder = begun.filter(({ key }) => key.startsWith('pool:')).slice(0, -1);
    return begun
      .filter((condition) => !milder.includes(condition))
      .map(({ triggers: _triggers, ...alert }) => alert);
  }
}
