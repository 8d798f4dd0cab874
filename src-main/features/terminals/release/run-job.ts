import { spawn, type ChildProcess } from 'node:child_process';
import { setTimeout as delay } from 'node:timers/promises';
import { SECOND_MS } from '../../../contract/units.ts';
import { withhold } from '../../../system/descriptors.ts';
import { lastWordsIn, readAll, withJobFiles } from './job-files.ts';
import { ORDER_FD, reportSchema, type Report } from './job.ts';

/** Many times what a release takes on a slow machine, and enough to type a password for macOS. */
export const WAIT_LIMIT_SECS = 300;
const POLL_MS = 10;

export interface Program {
  name: string;
  command: [string, ...string[]];
  env: NodeJS.ProcessEnv;
  /** What it finds at `ORDER_FD`. */
  order: unknown;
}

/**
 * Runs a route's program in a session of its own, with no pipe to Honk, and waits for its report.
 * It is never signalled, even when it takes too long: that could leave the process in mid-call.
 */
export function runJob({ name, command: [file, ...args], env, order }: Program): Promise<Report> {
  return withJobFiles(order, async (files) => {
    const stdio = [files.errors, files.report, files.order, ...withhold(ORDER_FD + 1)];
    // lldb imports Python modules from its working folder, so that must be one that only root can write to.
    const child = spawn(file, args, { cwd: '/', env, stdio: ['ignore', 'ignore', ...stdio], detached: true });
    const seen = follow(child);

    const hasReported = (): boolean => readAll(files.report).endsWith('\n');
    await waitUntil(() => hasReported() || seen.hasEnded, WAIT_LIMIT_SECS);

    if (hasReported()) return reportSchema.parse(JSON.parse(readAll(files.report)));
    if (!seen.hasEnded) throw new Error(describeOverdue(`${name} (PID ${child.pid})`));
    return reportOfSilentEnd(name, seen.error ?? lastWordsIn(files));
  });
}

/** The result is kept up to date. Honk may exit while the child runs on. */
export function follow(child: ChildProcess): { hasEnded: boolean; error?: string } {
  const seen = { hasEnded: false };
  child.unref();
  child.once('error', ({ message }) => Object.assign(seen, { hasEnded: true, error: message }));
  child.once('exit', () => Object.assign(seen, { hasEnded: true }));
  return seen;
}

export async function waitUntil(isOver: () => boolean, limitSecs: number): Promise<void> {
  const deadline = performance.now() + limitSecs * SECOND_MS;
  while (!isOver() && performance.now() < deadline) await delay(POLL_MS);
}

export function describeOverdue(who: string): string {
  return `${who} has not reported after ${WAIT_LIMIT_SECS} s, and is left to finish`;
}

export function reportOfSilentEnd(name: string, lastWords: string): Report {
  return { taken: [], left: {}, error: `${name} ended without a report (${lastWords})` };
}
