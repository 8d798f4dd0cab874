import { spawn } from 'node:child_process';
import { closeSync, mkdtempSync, openSync, readSync, fstatSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { SECOND_MS } from '../../contract/units.ts';
import { withhold } from '../../system/descriptors.ts';
import { PRIVATE_FILE } from '../../system/file-modes.ts';
import { REPORT_FD, reportSchema, type Report } from './job.ts';

/** Many times what a release takes, and enough to type a password for macOS. */
const WAIT_LIMIT_SECS = 120;
const POLL_MS = 10;

export interface Program {
  name: string;
  command: [string, ...string[]];
  env: NodeJS.ProcessEnv;
  /** By name. They are put in its working folder, which it removes when it is done. */
  files: Record<string, string>;
}

/**
 * Runs a route's program in a session of its own, with no pipe to Honk, and waits for its report.
 * It is never signalled, even when it takes too long: that could leave the process in mid-call.
 */
export async function runJob({ name, command: [file, ...args], env, files }: Program): Promise<Report> {
  const folder = mkdtempSync(path.join(tmpdir(), 'honk-release-'));
  for (const [each, text] of Object.entries(files)) writeFileSync(path.join(folder, each), text);
  const errors = openSync(path.join(folder, 'errors'), 'a+', PRIVATE_FILE);
  const report = openSync(path.join(folder, 'report'), 'a+', PRIVATE_FILE);
  try {
    const stdio = ['ignore' as const, 'ignore' as const, errors, report, ...withhold(REPORT_FD + 1)];
    const child = spawn(file, args, { cwd: folder, env, stdio, detached: true });
    child.unref();
    const seen: { end?: string } = {};
    child.once('error', (error) => Object.assign(seen, { end: error.message }));
    child.once('exit', () => Object.assign(seen, { end: readAll(errors).trim().split('\n').at(-1) }));

    const deadline = performance.now() + WAIT_LIMIT_SECS * SECOND_MS;
    while (!readAll(report).endsWith('\n') && seen.end === undefined && performance.now() < deadline) {
      await delay(POLL_MS);
    }
    child.removeAllListeners('exit');

    const line = readAll(report);
    if (line.endsWith('\n')) return reportSchema.parse(JSON.parse(line));
    if (seen.end === undefined) {
      throw new Error(
        `${name} (PID ${child.pid}) is still at work after ${WAIT_LIMIT_SECS} s, and is left to finish`,
      );
    }
    rmSync(folder, { recursive: true, force: true });
    throw new Error(`${name} ended without a report (${seen.end || 'it printed nothing'})`);
  } finally {
    closeSync(errors);
    closeSync(report);
  }
}

function readAll(fd: number): string {
  const bytes = Buffer.alloc(fstatSync(fd).size);
  readSync(fd, bytes, 0, bytes.length, 0);
  return bytes.toString();
}
