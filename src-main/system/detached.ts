import { spawn, type ChildProcess } from 'node:child_process';
import { statSync } from 'node:fs';
import { errorMessage } from '../contract/text/display-text.ts';
import { withhold } from './descriptors.ts';
import { appExecutable } from './installation.ts';
import { forOwnScript } from './node-variables.ts';
import { OutOfPatience, patiently } from './patience.ts';

/** Twice the time for which a new service may wait for its socket's lock. */
export const START_LIMIT_MS = 20_000;
const STDIO = ['ignore', 'ignore', 'ignore', 'ipc'] as const;

/** `redundant` means that another instance was there first. */
export type Launch = 'started' | 'redundant';

/** Starts a background service of ours, and returns once it says that it is up. */
export async function launchDetached(
  nodeArguments: string[],
  env: NodeJS.ProcessEnv,
  limitMs: number = START_LIMIT_MS,
): Promise<Launch> {
  const child = spawn(process.execPath, nodeArguments, {
    cwd: '/',
    detached: true,
    // Started by a leaking agent, it would otherwise keep that agent's PTYs allocated for good.
    stdio: [...STDIO, ...withhold(STDIO.length, (fd) => !keepsAppImageMounted(fd))],
    env: forOwnScript({ ...process.env, ...env }),
  });
  child.unref();
  const patience = { failure: 'it did not start', limitMs, findWorker: () => child.pid };
  try {
    return await patiently(patience, () => readReport(child));
  } catch (error) {
    if (error instanceof OutOfPatience) child.kill();
    throw error;
  } finally {
    if (child.connected) child.disconnect();
  }
}

function readReport(child: ChildProcess): Promise<Launch> {
  return new Promise((resolve, reject) => {
    child.once('error', reject);
    child.once('disconnect', () => reject(new Error('it exited while starting')));
    child.once('message', (report: { launch: Launch } | { error: string }) => {
      if ('error' in report) reject(new Error(report.error));
      else resolve(report.launch);
    });
  });
}

/** Starts a program for the person, which outlives Honk and gets none of its descriptors. */
export function spawnApart(file: string, args: string[], cwd: string, env: NodeJS.ProcessEnv): ChildProcess {
  const silent = ['ignore', 'ignore', 'ignore'] as const;
  const stdio = [...silent, ...withhold(silent.length)];
  const child = spawn(file, args, { cwd, env, detached: true, stdio });
  child.unref();
  return child;
}

/** The service's side of `launchDetached`. */
export async function runDetached(title: ServiceTitle, start: () => Promise<Launch>): Promise<void> {
  setTitle(title);
  delete process.env.ELECTRON_RUN_AS_NODE;

  const report = await start().then(
    (launch) => ({ launch }),
    (error: unknown) => ({ error: errorMessage(error) }),
  );
  if (process.send) await new Promise((resolve) => process.send?.(report, resolve));
  if ('error' in report) process.exit(1);
  if (report.launch === 'redundant') process.exit(0);
}

/** An AppImage is unmounted once no process holds a pipe that its runtime passed down. */
export function keepsAppImageMounted(fd: number): boolean {
  return (
    appExecutable() !== process.execPath &&
    statSync(`/dev/fd/${fd}`, { throwIfNoEntry: false })?.isFIFO() === true
  );
}

/** The titles of Honk's background services. */
export type ServiceTitle = 'honk-daemon' | 'honk-sessions';

/**
 * On macOS libuv would also check the process in with LaunchServices, as the app whose binary runs it. That
 * leaves a dead tile in the Dock, and Finder may then take it for the running app. So there it keeps its
 * command line, and is known by its script's name.
 */
export function setTitle(title: ServiceTitle, platform: NodeJS.Platform = process.platform): void {
  if (platform !== 'darwin') process.title = title;
}
