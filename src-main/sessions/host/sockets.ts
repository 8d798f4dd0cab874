import { existsSync, lstatSync, watch, type FSWatcher } from 'node:fs';
import type { Server } from 'node:net';
import path from 'node:path';
import { logFailure } from '../../system/log.ts';
import { createSerial } from '../../system/serial.ts';
import { claimSocket } from '../../system/socket-claim.ts';
import { writeHostLog } from './logs.ts';

/** For a folder that went with its socket, and so can no longer be watched. */
const CHECK_EVERY_MS = 5000;

interface Listener {
  server: Server;
  inode: number;
  watcher: FSWatcher;
}

/** The host's sockets. One that is deleted is made again, or the next client would start a second host. */
export class Sockets {
  readonly #listeners = new Map<string, Listener>();
  /** One for each, since a claim in a folder that is being deleted takes seconds to fail. */
  readonly #turns = new Map<string, ReturnType<typeof createSerial>>();
  readonly #createServer: (file: string) => Server;
  readonly #timer = setInterval(() => this.#restoreAll(), CHECK_EVERY_MS).unref();

  constructor(createServer: (file: string) => Server) {
    this.#createServer = createServer;
  }

  /** The first that was claimed, which is the one that outlasts a login. */
  get lasting(): string {
    const [file = ''] = this.#listeners.keys();
    return file;
  }

  /** False when another host listens there. */
  listen(file: string): Promise<boolean> {
    return this.#inTurn(file, () => this.#claim(file));
  }

  close(): void {
    clearInterval(this.#timer);
    for (const [file, { server, inode, watcher }] of this.#listeners) {
      watcher.close();
      // Closing also deletes the file, which by now may be another host's.
      if (inodeOf(file) === inode) server.close();
    }
    this.#listeners.clear();
  }

  #inTurn<Result>(file: string, work: () => Promise<Result>): Promise<Result> {
    const inTurn = this.#turns.get(file) ?? createSerial();
    this.#turns.set(file, inTurn);
    return inTurn(work);
  }

  async #claim(file: string): Promise<boolean> {
    const earlier = this.#listeners.get(file);
    if (earlier && inodeOf(file) === earlier.inode) return true;
    if (!existsSync(file)) earlier?.server.close();

    const server = this.#createServer(file);
    if (!(await claimSocket(file, server))) return false;
    earlier?.watcher.close();
    const watcher = watch(path.dirname(file), { persistent: false }, () => this.#restoreAll());
    watcher.on('error', (error) => logFailure(`could not watch ${file}`, error));
    this.#listeners.set(file, { server, inode: lstatSync(file).ino, watcher });
    writeHostLog(`listening on ${file}`);
    return true;
  }

  #restoreAll(): void {
    for (const file of [...this.#listeners.keys()].filter(needsRestoring)) {
      this.#inTurn(file, async () => needsRestoring(file) && this.#claim(file)).catch((error: unknown) =>
        logFailure(`could not listen on ${file} again`, error),
      );
    }
  }
}

/** A runtime folder goes at logout, and is not ours to make. */
function needsRestoring(file: string): boolean {
  return !existsSync(file) && existsSync(path.dirname(file));
}

function inodeOf(file: string): number | undefined {
  return lstatSync(file, { throwIfNoEntry: false })?.ino;
}
