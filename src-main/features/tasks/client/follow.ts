import { setTimeout as delay } from 'node:timers/promises';
import type { SessionNotice } from '../../../contract/tasks/tasks.ts';
import { msUntilBeat } from '../../../system/beat.ts';
import { logFailure } from '../../../system/log.ts';
import type { Host } from './connection.ts';
import { findHost } from './host-socket.ts';

/** Looking for a host costs next to nothing, and a new one keeps its notices until then. */
const RECONNECT_MS = 2000;
/** The changes of many busy agents then come together, and no person notices the wait. */
const GATHER_MS = 200;

export interface HostListener {
  onNotice(notice: SessionNotice): void;
  /** At the first look, and when a task changes or a host comes or goes. No notice arrives until it is done. */
  onChange?(): Promise<void>;
}

/** Follows the session host whenever one runs, and never starts one. */
export async function followHost(listener: HostListener, stop?: AbortSignal): Promise<void> {
  const follower = new Follower(listener);
  while (!stop?.aborted) {
    const pauseMs = await follower.takeStep();
    await delay(pauseMs);
  }
}

export class Follower {
  readonly #listener: HostListener;
  /** Null while no host runs, and undefined before the first look. */
  #hostPid: number | null | undefined;
  /** Null asks for no old notices: what a host said before the first look is no news. */
  #revision: number | null = null;

  constructor(listener: HostListener) {
    this.#listener = listener;
  }

  /** Returns how long to pause before the next. */
  async takeStep(): Promise<number> {
    try {
      const host = await connectIfRunning();
      await this.#noteHost(host?.status.pid ?? null);
      if (!host) return msUntilBeat(RECONNECT_MS);
      await this.#hearChanges(host);
      return GATHER_MS;
    } catch (error) {
      logFailure('could not follow the session host', error);
      return RECONNECT_MS;
    }
  }

  /** Each host counts its revisions from 0, so another's would skip or repeat its notices. */
  async #noteHost(pid: number | null): Promise<void> {
    if (pid === this.#hostPid) return;
    // From the beginning, since a task may have ended before its host was found.
    if (this.#hostPid !== undefined) this.#revision = 0;
    this.#hostPid = pid;
    await this.#listener.onChange?.();
  }

  async #hearChanges(host: Host): Promise<void> {
    const report = await host.nextChanges(this.#revision);
    if (!report) return;
    this.#revision = report.revision;
    for (const notice of report.notices) this.#listener.onNotice(notice);
    await this.#listener.onChange?.();
  }
}

/** A monitor may run for weeks with no host, so the client and its schemas are loaded only once there is one. */
async function connectIfRunning(): Promise<Host | null> {
  if (!(await findHost())) return null;
  const { connectHost } = await import('./connection.ts');
  return connectHost();
}
