import path from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import type { ObservedProcess } from '../../../core/processes/observation.ts';
import { refusal } from '../refusals/refusal.ts';
import { listProcesses } from './machine.ts';

/** Longer than this, a person is better told than kept waiting. */
const WAIT_MS = 10_000;
const LOOK_AGAIN_MS = 100;

export async function runningGits(): Promise<ObservedProcess[]> {
  const processes = await listProcesses();
  return processes.filter(({ argv: [program = ''] }) => path.basename(program) === 'git');
}

/** A git outlives the host that started it, and what it is still writing must not be repaired. */
export async function awaitGit(isAtWork: (git: ObservedProcess) => boolean): Promise<void> {
  const deadline = performance.now() + WAIT_MS;
  while (true) {
    const busy = (await runningGits()).find(isAtWork);
    if (!busy) return;
    if (performance.now() > deadline) throw refusal('gitStillWorking', { pid: busy.pid });
    await delay(LOOK_AGAIN_MS);
  }
}
