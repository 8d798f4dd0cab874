import { existsSync } from 'node:fs';
import { errorMessage } from '../../../contract/text/display-text.ts';
import { DAY_MS } from '../../../contract/units.ts';
import { Connection, isDamage, isPassing, setAside, type Value } from './database.ts';

/** How long the warning about a repair shows. A monitor runs for months, so it cannot stay for ever. */
const MENTION_REPAIR_MS = DAY_MS;

type Work<Result> = (connection: Connection) => Result;

/** A database whose failures never reach the caller: watching matters more than remembering. */
export class Store {
  readonly #file: string;
  readonly #mayRepair: boolean;
  readonly #tables = new Set<string>();
  #connection: Connection | null = null;
  #failure: string | null = null;
  #repair: { time: number; text: string } | null = null;

  /** Only the monitor in charge may set a damaged file aside. */
  constructor(file: string, mayRepair: boolean) {
    this.#file = file;
    this.#mayRepair = mayRepair;
  }

  get warnings(): string[] {
    const isRecent = Date.now() - (this.#repair?.time ?? 0) < MENTION_REPAIR_MS;
    return [isRecent ? this.#repair?.text : null, this.#failure].flatMap((warning) => warning ?? []);
  }

  /** Takes statements that create tables if they do not exist. They run at each connection, since the file may be new. */
  addTables(sql: string): void {
    if (!this.#tables.has(sql)) this.close();
    this.#tables.add(sql);
  }

  /** Reading creates no file. */
  read<Row>(sql: string, ...values: Value[]): Row[] {
    if (!existsSync(this.#file)) return [];
    return this.#attempt((connection) => connection.all<Row>(sql, ...values)) ?? [];
  }

  write(work: Work<void>): void {
    this.#attempt((connection) => {
      connection.transaction(() => work(connection));
      this.#failure = null;
    });
  }

  shrink(): void {
    this.#attempt((connection) => connection.shrink());
  }

  close(): void {
    this.#connection?.close();
    this.#connection = null;
  }

  #attempt<Result>(work: Work<Result>): Result | undefined {
    try {
      return this.#withRepair(work);
    } catch (error) {
      this.#failure = `The history in ${this.#file} is unavailable: ${errorMessage(error)}.`;
      return undefined;
    }
  }

  #withRepair<Result>(work: Work<Result>): Result {
    try {
      return this.#withReconnection(work);
    } catch (error) {
      if (!this.#mayRepair || !isDamage(error, this.#file)) throw error;
      this.close();
      const text = `The history was damaged, so it starts afresh. The old file is at ${setAside(this.#file)}.`;
      this.#repair = { time: Date.now(), text };
      return work(this.#connect());
    }
  }

  /** A connection remembers the file as it was, and may go on failing after that has been emptied or mended. */
  #withReconnection<Result>(work: Work<Result>): Result {
    if (this.#connection?.isCurrent) {
      try {
        return work(this.#connection);
      } catch (error) {
        if (isPassing(error)) throw error;
      }
    }
    return work(this.#connect());
  }

  #connect(): Connection {
    this.close();
    this.#connection = new Connection(this.#file, [...this.#tables].join(''));
    return this.#connection;
  }
}
