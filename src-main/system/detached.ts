import { spawn } from 'node:child_process';
import { statSync } from 'node:fs';
import { errorMessage } from '../contract/text/display-text.ts';
import { appExecutable } from '../settings/installation.ts';
import { withhold } from './descriptors.ts';

const START_LIMIT_MS = 20_000;

/** `redundant` means that another instance was there first. */
export type Launch = 'started' | 'redundant';

/** Starts a background service of ours, and returns once it says that it is up. */
export function launchDetached(nodeArguments: string[], env: NodeJS.ProcessEnv): Promise<Launch> {
  const child = spawn(process.execPath, nodeArguments, {
    cwd: '/',
    detached: true,
    // Started by a leaking agent, it would otherwise keep that agent's PTYs allocated for good.
    stdio: ['ignore', 'ignore', 'ignore', 'ipc', ...withhold(4, (fd) => !keepsAppImageMounted(fd))],
    env: { ...process.env, ...env, ELECTRON_RUN_AS_NODE: '1' },
  });
  child.unref();
  return new Promise<Launch>((resolve, reject) => {
    setTimeout(() => reject(new Error('it did not start in time')), START_LIMIT_MS).unref();
    child.once('error', reject);
    child.once('disconnect', () => reject(new Error('it exited while starting')));
    child.once('message', (report: { launch: Launch } | { error: string }) =>
      'error' in report ? reject(new Error(report.error)) : resolve(report.launch),
    );
  }).finally(() => child.connected && child.disconnect());
}

/** The service's side of `launchDetached`. */
export async function runDetached(title: string, start: () => Promise<Launch>): Promise<void> {
  process.title = title;
  delete process.env.ELECTRON_RUN_AS_NODE;

  const report = await start().then(
    (launch) => ({ launch }),
    (error: unknown) => ({ error: errorMessage(error) }),
  );
  await new Promise((resolve) => (process.send ? process.send(report, resolve) : resolve(null)));
  if (!('launch' in report && report.launch === 'started')) process.exit('error' in report ? 1 : 0);
}

/** An AppImage is unmounted once no process holds a pipe that its runtime passed down. */
function keepsAppImageMounted(fd: number): boolean {
  return (
    appExecutable() !== process.execPath &&
    statSync(`/dev/fd/${fd}`, { throwIfNoEntry: false })?.isFIFO() === true
  );
}
