import { spawn } from 'node:child_process';
import { closeSync, fstatSync, openSync, readSync, unlinkSync, writeSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { SECOND_MS } from '../../../contract/units.ts';
import { withhold } from '../../../system/descriptors.ts';
import { PRIVATE_FILE } from '../../../system/whole-file.ts';
import { ORDER_FD, reportSchema, type Report } from './job.ts';

/** Many times what a release takes, and enough to type a password for macOS. */
const WAIT_LIMIT_SECS = 120;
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
export async function runJob({ name, command: [file, ...args], env, order }: Program): Promise<Report> {
  const files = { errors: openNameless(), report: openNameless(), order: openNameless() };
  try {
    // At a position, which leaves the offset at the start for the reader.
    const orderBytes = Buffer.from(JSON.stringify(order));
    const written = writeSync(files.order, orderBytes, 0, orderBytes.length, 0);
    if (written < orderBytes.length) throw new Error(`the disk that holds ${tmpdir()} is full`);
    const stdio = [files.errors, files.report, files.order, ...withhold(ORDER_FD + 1)];
    // lldb imports Python modules from its working folder, so that must be one that only root can write to.
    const child = spawn(file, args, { cwd: '/', env, stdio: ['ignore', 'ignore', ...stdio], detached: true });
    child.unref();
    const seen: { hasEnded: boolean; error?: string } = { hasEnded: false };
    child.once('error', ({ message }) => Object.assign(seen, { hasEnded: true, error: message }));
    child.once('exit', () => Object.assign(seen, { hasEnded: true }));

    const hasReported = (): boolean => readAll(files.report).endsWith('\n');
    const deadline = performance.now() + WAIT_LIMIT_SECS * SECOND_MS;
    while (!hasReported() && !seen.hasEnded && performance.now() < deadline) await delay(POLL_MS);

    if (hasReported()) return reportSchema.parse(JSON.parse(readAll(files.report)));
    if (!seen.hasEnded) {
      const who = `${name} (PID ${child.pid})`;
      throw new Error(`${who} is still at work after ${WAIT_LIMIT_SECS} s, and is left to finish`);
    }
    const lastWords = seen.error ?? readAll(files.errors).trim().split('\n').at(-1);
    throw new Error(`${name} ended without a report (${lastWords || 'it printed nothing'})`);
  } finally {
    for (const fd of Object.values(files)) closeSync(fd);
  }
}

/** A file with no name leaves nothing behind, whoever is killed and whenever. */
function openNameless(): number {
  const file = path.join(tmpdir(), `honk-release-${crypto.randomUUID()}`);
  const fd = openSync(file, 'wx+', PRIVATE_FILE);
  unlinkSync(file);
  return fd;
}

function readAll(fd: number): string {
  const bytes = Buffer.alloc(fstatSync(fd).size);
  readSync(fd, bytes, 0, bytes.length, 0);
  return bytes.toString();
}
