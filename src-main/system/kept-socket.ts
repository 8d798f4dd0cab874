import { existsSync, lstatSync, watch, type FSWatcher } from 'node:fs';
import type { Server } from 'node:net';
import path from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { onEachBeat } from './beat.ts';
import { ifPossible, logFailure } from './log.ts';
import { createSerial } from './serial.ts';
import { claimSocket } from './socket-claim.ts';

/** The socket's folder may be deleted too, and its watcher then reports nothing more. */
const CHECK_EVERY_MS = 5000;
/** `rm -r` would fail on a folder that is filled again while it works. A second owner takes longer than this to start. */
const LET_DELETION_FINISH_MS = 100;

export interface Keeper {
  createServer(): Server;
  /** Whether to make a deleted folder again. If not, the socket waits until someone else has. */
  remakesFolder: boolean;
  onRestored(): void;
  /** Another process took the socket while it was gone. */
  onLost?(): void;
}

/** A socket that is also a lock. Once deleted it is made again, or the next client would start a second owner. */
export class KeptSocket {
  readonly #file: string;
  readonly #keeper: Keeper;
  readonly #inTurn = createSerial();
  #held: { server: Server; inode: number; watcher: FSWatcher } | null = null;
  #stopChecking?: () => void;

  constructor(file: string, keeper: Keeper) {
    this.#file = file;
    this.#keeper = keeper;
  }

  /** From its first claim until it is closed. */
  get isKept(): boolean {
    return this.#held !== null;
  }

  get isInPlace(): boolean {
    const inode = lstatSync(this.#file, { throwIfNoEntry: false })?.ino;
    return this.#held?.server.listening === true && inode === this.#held.inode;
  }

  /** False when another process listens there. */
  claim(): Promise<boolean> {
    return this.#inTurn(async () => this.isInPlace || this.#listen());
  }

  close(): void {
    this.#stopChecking?.();
    this.#held?.watcher.close();
    // Closing also deletes the file, which by now may be another's.
    if (this.isInPlace) this.#held?.server.close();
    this.#held = null;
  }

  async #listen(): Promise<boolean> {
    const earlier = this.#held;
    if (!existsSync(this.#file)) earlier?.server.close();
    const server = this.#keeper.createServer();
    if (!(await claimSocket(this.#file, server))) return false;

    earlier?.watcher.close();
    const folder = path.dirname(this.#file);
    // Every scan changes other files there. A move of the folder itself comes with its own name.
    const relevant = [path.basename(this.#file), path.basename(folder), null];
    const watcher = watch(folder, { persistent: false }, (_event, name) => {
      if (relevant.includes(name)) this.#check();
    });
    watcher.on('error', (error) => logFailure(`could not watch ${this.#file}`, error));
    this.#held = { server, inode: lstatSync(this.#file).ino, watcher };
    this.#stopChecking ??= onEachBeat(CHECK_EVERY_MS, () => this.#check(), { keepsAlive: false });
    return true;
  }

  #check(): void {
    void ifPossible(`listen on ${this.#file} again`, () => this.#inTurn(() => this.#restore()));
  }

  async #restore(): Promise<void> {
    if (!this.#needsRestoring()) return;
    await delay(LET_DELETION_FINISH_MS);
    if (!this.#needsRestoring()) return;
    if (await this.#listen()) this.#keeper.onRestored();
    else this.#keeper.onLost?.();
  }

  #needsRestoring(): boolean {
    if (!this.isKept || this.isInPlace) return false;
    if (this.#keeper.remakesFolder) return true;
    return !existsSync(this.#file) && existsSync(path.dirname(this.#file));
  }
}
