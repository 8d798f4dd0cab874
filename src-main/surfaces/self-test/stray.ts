import { spawn, type ChildProcess } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer, Socket, type AddressInfo } from 'node:net';
import * as z from 'zod';
import { errorMessage } from '../../contract/text/display-text.ts';
import { SELF_TEST_SERVER } from '../../core/processes/program-rules.ts';
import { builtScript } from '../../system/installation.ts';

// The test's leftover, from its own side: `strand` starts `wrap` and quits as an agent would, and `wrap`
// runs `serve` as npm runs a dev server. A signal to `wrap` alone would leave the port taken.

export const LOOPBACK = '127.0.0.1';
/** A socket to the steps. The server reports on it, and exits when it closes. */
export const LIFELINE_FD = 3;

export const reportSchema = z.union([
  z.object({ root: z.int(), server: z.int(), port: z.int() }),
  z.object({ cannotListen: z.string() }),
]);
export type Report = z.infer<typeof reportSchema>;

interface Start {
  folder?: string;
  /** `pipe` makes a new one. */
  lifeline?: 'pipe' | typeof LIFELINE_FD;
  marks?: NodeJS.ProcessEnv;
}

export function startRole(role: string, { folder, lifeline = LIFELINE_FD, marks }: Start = {}): ChildProcess {
  return spawn(process.execPath, [builtScript('honk-self-test.js'), role], {
    argv0: SELF_TEST_SERVER,
    cwd: folder,
    env: { ...process.env, ...marks },
    stdio: ['ignore', 'ignore', 'ignore', lifeline],
  });
}

export async function strand(): Promise<void> {
  // Claude Code's marks name its PID, so no agent that the user is running can be taken for this one.
  const marks = { CLAUDE_CODE_SESSION_ID: randomUUID(), CLAUDE_PID: String(process.pid) };
  await once(startRole('wrap', { marks }), 'spawn');
}

export async function wrap(): Promise<void> {
  await once(startRole('serve'), 'exit');
}

export async function serve(): Promise<void> {
  const lifeline = new Socket({ fd: LIFELINE_FD });
  const closed = once(lifeline.resume(), 'close');
  const server = createServer((client) => client.destroy()).listen(0, LOOPBACK);
  const report = await once(server, 'listening').then(
    (): Report => ({ root: process.ppid, server: process.pid, port: (server.address() as AddressInfo).port }),
    (error: unknown): Report => ({ cannotListen: errorMessage(error) }),
  );
  lifeline.write(`${JSON.stringify(report)}\n`);
  await closed;
}
