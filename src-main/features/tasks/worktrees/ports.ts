import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { createServer } from 'node:net';
import * as z from 'zod';
import { hasCode, readJson } from '../../../system/files.ts';
import { stateFile, writeStateFile } from '../../../system/paths.ts';
import { createSerial } from '../../../system/serial.ts';
import { PORTS_PER_TASK } from '../environment.ts';
import { worktreeOf } from '../layout.ts';
import { readRecord, updateRecord } from '../lifecycle/record.ts';
import type { Task } from '../lifecycle/task.ts';
import { refusal } from '../refusals/refusal.ts';

/** Above the ports that dev servers and databases choose, and below those that Linux hands to outgoing connections. */
const RANGE = { first: 20_000, last: 32_000 };
/** On macOS a listener on one of these does not keep another off the same port, so each is tried. */
const ADDRESSES = ['0.0.0.0', '127.0.0.1', '::', '::1'];

/** By the first port of each block, the worktree that has it. One file serves all of a user's repositories. */
const claimsSchema = z.record(z.string(), z.string());

const inTurn = createSerial();

/** The first of the task's ports. They stay its own for as long as it has a worktree. */
export function claimPorts(task: Task): Promise<number> {
  return inTurn(async () => {
    const worktree = worktreeOf(task);
    const claims = readJson(stateFile('taskPorts'), claimsSchema) ?? {};
    const ofOthers = Object.entries(claims).filter(([, holder]) => holder !== worktree && existsSync(holder));
    const taken = new Set(ofOthers.map(([first]) => Number(first)));

    // Another task may have got them while this one was removed.
    const earlier = readRecord(task).port;
    const port = earlier !== undefined && !taken.has(earlier) ? earlier : await findFreeBlock(taken);
    if (claims[port] !== worktree) {
      const updated = { ...Object.fromEntries(ofOthers), [port]: worktree };
      writeStateFile('taskPorts', `${JSON.stringify(updated)}\n`);
    }
    if (port !== earlier) updateRecord(task, { port });
    return port;
  });
}

async function findFreeBlock(taken: Set<number>): Promise<number> {
  for (let first = RANGE.first; first < RANGE.last; first += PORTS_PER_TASK) {
    if (!taken.has(first) && (await isBlockFree(first))) return first;
  }
  throw refusal('noFreePorts');
}

async function isBlockFree(first: number): Promise<boolean> {
  for (let port = first; port < first + PORTS_PER_TASK; port++) {
    for (const address of ADDRESSES) if (await isInUse(port, address)) return false;
  }
  return true;
}

async function isInUse(port: number, address: string): Promise<boolean> {
  const server = createServer((connection) => connection.destroy()).listen(port, address);
  try {
    await once(server, 'listening');
  } catch (error) {
    // Any other failure means that this machine lacks the address, as one without IPv6 does.
    return hasCode(error, 'EADDRINUSE');
  }
  await once(server.close(), 'close');
  return false;
}
