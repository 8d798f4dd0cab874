import { errorMessage } from '../../contract/text/display-text.ts';
import { Connection, isDamage, setAside } from './database.ts';

/** A database whose failures never reach the caller: watching matters more than remembering. */
export class Store {
  readonly #file: string;
  readonly #mayRepair: boolean;
  #connection: Connection | null = null;
  #failure: string | null = null;
  #repair: string | null = null;

  /** Only the monitor in charge may set a damaged file aside. */
  constructor(file: string, mayRepair: boolean) {
    this.#file = file;
    this.#mayRepair = mayRepair;
  }

  get warnings(): string[] {
    return [this.#repair, this.#failure].filter((warning) => warning !== null);
  }

  read<Row>(query: (connection: Connection) => Row[]): Row[] {
    return this.#attempt(query) ?? [];
  }

  write(work: (connection: Connection) => void): void {
    this.#attempt((connection) => {
      connection.transaction(() => work(connection));
      this.#failure = null;
    });
  }

  close(): void {
    this.#connection?.close();
    this.#connection = null;
  }

  #attempt<Result>(work: (connection: Connection) => Result, isRetry = false): Result | undefined {
    try {
      if (isRetry) {
        const oldFile = setAside(this.#file);
        this.#repair = `The history was damaged, so it starts afresh. The old file is at ${oldFile}.`;
      }
      this.#connection ??= new Connection(this.#file);
      return work(this.#connection);
    } catch (error) {
      if (isDamage(error) && this.#mayRepair && !isRetry) {
        this.close();
        return this.#attempt(work, true);
      }
      this.#failure = `The history in ${this.#file} is unavailable: ${errorMessage(error)}.`;
      return undefined;
    }
  }
}
