import {
  accessSync,
  closeSync,
  constants,
  existsSync,
  mkdirSync,
  openSync,
  renameSync,
  statSync,
} from 'node:fs';
import path from 'node:path';
import Database from 'libsql';
import { SECOND_MS } from '../../../contract/units.ts';
import { PRIVATE_FILE, PRIVATE_FOLDER } from '../../../system/whole-file.ts';
import { ADDITIONS, MIGRATIONS } from './schema.ts';

export type Value = string | number | null;

/** The observer reads while the monitor writes, so each waits briefly for the other's lock. */
const BUSY_TIMEOUT_MS = SECOND_MS;
/** A quarter of SQLite's default, since the monitor stays in memory all day. */
const CACHE_KIB = 512;

/** No Honk will get this far, so a higher number is a damaged header. */
const HIGHEST_CREDIBLE_VERSION = 100;
/** Rewriting the file for less than this share of it would only wear the disk. */
const SHRINK_FROM_SHARE = 0.1;

/** The only code that knows which SQLite binding is in use. */
export class Connection {
  readonly #database: Database.Database;
  readonly #statements = new Map<string, Database.Statement>();

  readonly #file: string;
  readonly #inode: number | undefined;

  /** `tables` makes the features' tables, where they are missing. */
  constructor(file: string, tables = '') {
    mkdirSync(path.dirname(file), { recursive: true, mode: PRIVATE_FOLDER });
    closeSync(openSync(file, 'a', PRIVATE_FILE));
    this.#file = file;
    this.#inode = inodeOf(file);
    this.#database = new Database(file);
    try {
      this.#database.exec(`PRAGMA busy_timeout = ${BUSY_TIMEOUT_MS}; PRAGMA cache_size = -${CACHE_KIB}`);
      this.#migrate();
      this.#database.exec(ADDITIONS + tables);
    } catch (error) {
      this.close();
      throw error;
    }
  }

  /** False once the file has been deleted, or another has taken its place. */
  get isCurrent(): boolean {
    return inodeOf(this.#file) === this.#inode;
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

  /** SQLite keeps the pages of deleted rows. */
  shrink(): void {
    const isWorthIt = this.#pragma('freelist_count') >= this.#pragma('page_count') * SHRINK_FROM_SHARE;
    if (isWorthIt) this.#database.exec('VACUUM');
  }

  close(): void {
    this.#statements.clear();
    this.#database.close();
  }

  #migrate(): void {
    const version = this.#pragma('user_version');
    if (version < 0 || version > HIGHEST_CREDIBLE_VERSION) throw new Error('its header is malformed');
    if (version > MIGRATIONS.length) throw new Error(`its schema version, ${version}, is from a newer Honk`);
    for (const [index, migration] of MIGRATIONS.entries()) {
      if (index < version) continue;
      this.transaction(() => {
        // Another process may have been creating it too.
        const isStillDue = this.#pragma('user_version') === index;
        if (isStillDue) this.#database.exec(`${migration} PRAGMA user_version = ${index + 1}`);
      });
    }
  }

  #pragma(name: string): number {
    return this.all<Record<string, number>>(`PRAGMA ${name}`)[0]?.[name] ?? 0;
  }

  #prepare<Result>(sql: string, use: (statement: Database.Statement) => Result): Result {
    const statement = this.#statements.get(sql) ?? this.#database.prepare(sql);
    // A statement is cached only once it has worked, since a failed statement may be left half run.
    this.#statements.delete(sql);
    const result = use(statement);
    this.#statements.set(sql, statement);
    return result;
  }
}

function inodeOf(file: string): number | undefined {
  return statSync(file, { throwIfNoEntry: false })?.ino;
}

/** Whether an error goes away by itself, so that neither a new connection nor a new file would help. */
export function isPassing(error: unknown): boolean {
  return /disk is full|database is locked/.test(String(error));
}

/** Whether an error from a fresh connection means that the file is damaged. */
export function isDamage(error: unknown, file: string): boolean {
  const message = String(error);
  if (/malformed|not a database|unsupported file format|already exists|no such table/.test(message)) {
    return true;
  }
  // One byte of the header makes a file read-only.
  return message.includes('readonly database') && isWritable(file) && isWritable(path.dirname(file));
}

function isWritable(file: string): boolean {
  try {
    accessSync(file, constants.W_OK);
    return true;
  } catch {
    return false;
  }
}

/** Returns where the file went. */
export function setAside(file: string): string {
  const aside = `${file}.damaged-${new Date().toISOString().replaceAll(':', '')}`;
  renameSync(file, aside);
  if (existsSync(`${file}-journal`)) renameSync(`${file}-journal`, `${aside}-journal`);
  return aside;
}
