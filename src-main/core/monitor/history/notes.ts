import type * as z from 'zod';
import { ifPossible } from '../../../system/log.ts';
import type { Store } from './store.ts';

/** What one monitor leaves for the next. */
export class Notes {
  readonly #store: Store;

  constructor(store: Store) {
    this.#store = store;
  }

  read<Schema extends z.ZodType>(key: string, schema: Schema): z.output<Schema> | undefined {
    const json = this.#jsonOf(key);
    if (json === undefined) return undefined;
    return ifPossible(`read the history's note of ${key}`, () => schema.parse(JSON.parse(json)));
  }

  /** Writes only when the value differs, so it is cheap to call at every scan. That also refills a new file. */
  keep(key: string, value: unknown): void {
    const json = JSON.stringify(value);
    if (json === this.#jsonOf(key)) return;
    this.#store.write((db) => db.run('INSERT OR REPLACE INTO notes VALUES (?, ?)', key, json));
  }

  #jsonOf(key: string): string | undefined {
    const [row] = this.#store.read<{ json: string }>('SELECT json FROM notes WHERE key = ?', key);
    return row?.json;
  }
}
