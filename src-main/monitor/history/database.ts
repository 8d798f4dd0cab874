import { closeSync, existsSync, openSync, renameSync } from 'node:fs';
import Database from 'libsql';
import { SECOND_MS } from '../../contract/units.ts';
import { PRIVATE_FILE } from '../../system/file-modes.ts';

export type Value = string | number | null;

/** The observer reads while the monitor writes, so each waits briefly for the other's lock. */
const BUSY_TIMEOUT_MS = SECOND_MS;
/** A quarter of SQLite's default, since the monitor stays in memory all day. */
const CACHE_KIB = 512;

/** Each entry takes the schema one version further. Released entries are never edited. */
const MIGRATIONS = [
  `CREATE TABLE pool_samples (
     time INTEGER PRIMARY KEY, active INTEGER, idle INTEGER, orphaned INTEGER, leaked INTEGER, unattributed INTEGER
   );
   CREATE TABLE owner_samples (
     time INTEGER, pid INTEGER, start_id TEXT, name TEXT, ptys INTEGER, cpu REAL, memory REAL, PRIMARY KEY (time, pid)
   ) WITHOUT ROWID;
   CREATE TABLE events (id INTEGER PRIMARY KEY, time INTEGER, kind TEXT, title TEXT, body TEXT);
   CREATE TABLE snoozes (key TEXT PRIMARY KEY, until INTEGER);`,
];

/** The only code that knows which SQLite binding is in use. */
export class Connection {
  readonly #database: Database.Database;
  readonly #statements = new Map<string, Database.Statement>();

  constructor(file: string) {
    if (file !== ':memory:') closeSync(openSync(file, 'a', PRIVATE_FILE));
    this.#database = new Database(file);
    this.#database.exec(`PRAGMA busy_timeout = ${BUSY_TIMEOUT_MS}; PRAGMA cache_size = -${CACHE_KIB}`);
    const version = this.all<{ user_version: number }>('PRAGMA user_version')[0]?.user_version ?? 0;
    if (version > MIGRATIONS.length) throw new Error(`its schema version, ${version}, is from a newer Honk`);
    for (const [index, migration] of MIGRATIONS.entries()) {
      if (index >= version) {
        this.transaction(() => this.#database.exec(`${migration} PRAGMA user_version = ${index + 1}`));
      }
    }
  }

  all<Row>(sql: string, ...values: Value[]): Row[] {
    return this.#prepare(sql, (statement) => statement.all(values)) as Row[];
  }

  run(sql: string, ...values: Value[]): void {
    this.#prepare(sql, (statement) => statement.run(values));
  }

  transaction(work: () => void): void {
    this.#database.exec('BEGIN IMMEDIATE');
    try {
      work();
      this.#database.exec('COMMIT');
    } finally {
      // Some failures, a full disk among them, have rolled back already.
      if (this.#database.inTransaction) this.#database.exec('ROLLBACK');
    }
  }

  close(): void {
    this.#statements.clear();
    this.#database.close();
  }

  #prepare<Result>(sql: string, use: (statement: Database.Statement) => Result): Result {
    const statement = this.#statements.get(sql) ?? this.#database.prepare(sql);
    // Kept only once it has worked, since a failed statement may be left half run.
    this.#statements.delete(sql);
    const result = use(statement);
    this.#statements.set(sql, statement);
    return result;
  }
}

export function isDamage(error: unknown): boolean {
  return /malformed|not a database/.test(String(error));
}

/** Returns where the file went. */
export function setAside(file: string): string {
  const aside = `${file}.damaged-${new Date().toISOString().replaceAll(':', '')}`;
  renameSync(file, aside);
  if (existsSync(`${file}-journal`)) renameSync(`${file}-journal`, `${aside}-journal`);
  return aside;
}
