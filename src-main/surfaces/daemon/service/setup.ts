import { mkdirSync, rmSync } from 'node:fs';
import path from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { errorMessage } from '../../../contract/text/display-text.ts';
import { ask, type RoleStatus } from '../../../core/monitor/control.ts';
import { START_LIMIT_MS } from '../../../system/detached.ts';
import { patiently } from '../../../system/patience.ts';
import { READABLE_FILE, writeWhole } from '../../../system/whole-file.ts';
import { startByHand, stopDaemon } from '../by-hand.ts';
import { readServiceFile } from './installed.ts';
import type { ServiceManager } from './manager.ts';

/** launchd may take a moment to start a job that it has loaded. After this, no PID means that it has exited. */
const SPAWN_LIMIT_MS = 2000;
/** Often enough that the command seems to return as the daemon answers. */
const POLL_MS = 100;

/** How things stood before an install. */
interface Before {
  text: string | null;
  serviceWasRunning: boolean;
  byHand: RoleStatus | null;
}

/** Returns once the daemon answers. */
export async function startService(manager: ServiceManager): Promise<void> {
  await manager.start();
  const failure = `the background monitor did not start under ${manager.name}`;
  const patience = { failure, limitMs: START_LIMIT_MS, findWorker: () => manager.pid() };
  try {
    await patiently(patience, (signal) => awaitAnswer(manager, signal));
  } catch (error) {
    throw new Error(`${errorMessage(error)}; see ${manager.errorLog}`, { cause: error });
  }
}

async function awaitAnswer(manager: ServiceManager, signal: AbortSignal): Promise<void> {
  const began = performance.now();
  while (!(await ask('daemon', 'status'))) {
    const shouldRun = performance.now() - began > SPAWN_LIMIT_MS;
    if (shouldRun && (await manager.pid()) === null) {
      throw new Error(`the background monitor exited while starting under ${manager.name}`);
    }
    // Asking the manager starts a program, which a slow machine can ill afford.
    await delay(shouldRun ? SPAWN_LIMIT_MS : POLL_MS, null, { signal });
  }
}

/** Leaves the service running, or else everything as it was. Returns the daemon that it took over from. */
export async function installService(manager: ServiceManager, text: string): Promise<RoleStatus | null> {
  const daemon = await ask<RoleStatus>('daemon', 'status');
  const servicePid = await manager.pid();
  const before: Before = {
    text: readServiceFile(manager),
    serviceWasRunning: servicePid !== null,
    byHand: daemon?.pid === servicePid ? null : daemon,
  };
  // What can fail while the old daemon still watches comes first.
  writeServiceFile(manager, text);
  let isEnabled = false;
  try {
    await manager.enable();
    isEnabled = true;
    await manager.stop();
    await stopDaemon();
    await startService(manager);
    return before.byHand;
  } catch (error) {
    const troubles = await rollBack(manager, before, isEnabled);
    const outcome =
      troubles.length > 0 ? `Undoing it met trouble too: ${troubles.join('; ')}` : 'Everything is as it was.';
    throw new Error(`${errorMessage(error).replace(/\.$/, '')}. ${outcome}`, { cause: error });
  }
}

export async function uninstallService(manager: ServiceManager): Promise<void> {
  await manager.stop();
  await manager.disable();
  rmSync(manager.file, { force: true });
  await manager.reload();
}

function writeServiceFile({ file }: ServiceManager, text: string): void {
  mkdirSync(path.dirname(file), { recursive: true });
  // systemd warns of a unit that others cannot read, and launchd refuses a file that others can write.
  writeWhole(file, text, { mode: READABLE_FILE });
}

/** Tries every step, and returns what went wrong. */
async function rollBack(manager: ServiceManager, before: Before, mayHaveStarted: boolean): Promise<string[]> {
  const { text, serviceWasRunning, byHand } = before;
  const troubles: string[] = [];
  async function attempt(step: () => unknown): Promise<void> {
    try {
      await step();
    } catch (error) {
      troubles.push(errorMessage(error));
    }
  }

  if (mayHaveStarted) await attempt(() => manager.stop());
  if (text === null) {
    await attempt(() => manager.disable());
    await attempt(() => rmSync(manager.file, { force: true }));
    await attempt(() => manager.reload());
  } else {
    await attempt(() => writeServiceFile(manager, text));
    await attempt(() => manager.enable());
  }
  if (serviceWasRunning && mayHaveStarted) await attempt(() => manager.start());
  // If the old daemon was never stopped, this second one finds its socket taken and exits.
  if (byHand) await attempt(() => startByHand(byHand.flags ?? {}));
  return troubles;
}
