import { Worker } from 'node:worker_threads';
import { createBirpc, type BirpcReturn } from 'birpc';
import { errorMessage } from '../../contract/text/display-text.ts';
import { builtScript } from '../../system/installation.ts';
import { logFailure } from '../../system/log.ts';
import type { MonitorCalls, MonitorListener } from './monitor-worker.ts';

/** Long enough that a monitor which fails at once cannot keep a core busy. */
const RESTART_MS = 5000;

interface Supervisor {
  onFailure(message: string): void;
  mayRestart(): boolean;
}

/** Runs the monitor off the main thread, so that the tray never stalls, and restarts it if it fails. */
export class MonitorThread {
  calls: BirpcReturn<MonitorCalls, MonitorListener>;
  readonly #listener: MonitorListener;
  readonly #supervisor: Supervisor;

  constructor(listener: MonitorListener, supervisor: Supervisor) {
    this.#listener = listener;
    this.#supervisor = supervisor;
    this.calls = this.#start();
  }

  #start(): BirpcReturn<MonitorCalls, MonitorListener> {
    const worker = new Worker(builtScript('monitor-worker.js'));
    const calls = createBirpc<MonitorCalls, MonitorListener>(this.#listener, {
      post: (message) => worker.postMessage(message),
      on: (listener) => worker.on('message', listener),
      // A remedy may wait at a password prompt. A monitor that dies rejects its calls below.
      timeout: -1,
    });
    worker.on('error', (error) => {
      calls.$close(error);
      logFailure('The monitor stopped', error);
      this.#supervisor.onFailure(`The monitor stopped and is restarting: ${errorMessage(error)}`);
      setTimeout(() => {
        if (this.#supervisor.mayRestart()) this.calls = this.#start();
      }, RESTART_MS);
    });
    return calls;
  }
}
