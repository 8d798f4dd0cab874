import { existsSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { createProbe } from '../../../core/processes/probes/platform.ts';
import { isWithin } from '../../../core/processes/protection.ts';
import { connectHost } from '../../../features/tasks/client/connection.ts';
import { fileIn } from '../folder.ts';
import { comesTrue } from '../step.ts';

/** A process on its way out may still write a file there. */
const REMOVAL_RETRIES = 5;

/** It runs after the steps however they ended, so it goes only by what it finds. It signals nothing. */
export async function tidyUp(folder: string): Promise<string> {
  try {
    await stopHost(folder);
    await awaitProcesses(folder);
  } finally {
    // The retries of `rmSync` would not list the folder again.
    await rm(folder, { recursive: true, force: true, maxRetries: REMOVAL_RETRIES });
  }
  return 'the test’s processes and its folder are gone';
}

async function stopHost(folder: string): Promise<void> {
  // A host that came up later would make the folder again, and run for ever.
  const mayBeStarting = existsSync(fileIn(folder, 'hostStarting'));
  if (mayBeStarting) await comesTrue(async () => (await connectHost()) !== null);
  const host = await connectHost();
  await host?.stop();
}

/** The leaker, the server, git and the task's shell all work in the folder, and go by themselves. */
async function awaitProcesses(folder: string): Promise<void> {
  const probe = await createProbe();
  let pids: number[] = [];
  const areGone = await comesTrue(async () => {
    const { processes } = await probe.observe('full');
    const inside = processes.filter((each) => each.state !== 'zombie' && isWithin(folder, each.folder));
    pids = inside.map(({ pid }) => pid);
    return pids.length === 0;
  });
  if (!areGone) throw new Error(`these PIDs still run in the test’s folder: ${pids.join(', ')}`);
}
