import { once } from 'node:events';
import { connect, createServer, type AddressInfo } from 'node:net';
import path from 'node:path';
import type { ReleaseRoute } from '../../../contract/remedies/details.ts';
import { errorMessage } from '../../../contract/text/display-text.ts';
import { loadAccessProbe } from '../../../features/terminals/release/access/access.ts';
import { whyPasswordIsAsked } from '../../../features/terminals/release/way.ts';
import { LEAKED_PTYS } from '../leak.ts';
import { Lack } from '../step.ts';
import { applyToLeaker, requireFreed, withLeaker, type Trial } from '../trial.ts';
import { requireHelperOnMac } from './helper.ts';

/** A debugger points the other descriptors at this one. */
const KEPT_BY_DEBUGGER = 1;
const LOOPBACK = '127.0.0.1';

export async function releaseByDebugger(folder: string): Promise<string> {
  requireHelperOnMac();
  const access = await loadAccessProbe();
  const found = await access.findDebugger();
  if ('obstacle' in found) throw new Lack(found.obstacle);
  const whyPassword = whyPasswordIsAsked(found);
  if (whyPassword) throw new Lack(whyPassword);
  return withLeaker(folder, async (trial) => {
    const obstacle = await access.whyNotAttachable(trial.subject);
    if (obstacle) {
      throw new Lack(`the test program runs on ${path.basename(process.execPath)}, and ${obstacle}`);
    }
    const freed = await release(trial, 'debugger', LEAKED_PTYS - KEPT_BY_DEBUGGER);
    return `Honk freed ${freed} with ${path.basename(found.file)} (a debugger always leaves one), and the test program carried on`;
  });
}

export async function releaseByInspector(folder: string): Promise<string> {
  requireHelperOnMac();
  if (!process.features.inspector) throw new Lack('this Node was built without an inspector');
  const work = async (trial: Trial): Promise<string> => {
    const freed = await release(trial, 'inspector', LEAKED_PTYS);
    const listeners = await (await loadAccessProbe()).listenersOf(trial.subject.pid);
    if (listeners.length > 0) throw new Error('the test program’s inspector was left open');
    return `Honk freed ${freed}, and the test program carried on, with its inspector closed again`;
  };
  // The usual port may be wanted by something that the user is debugging.
  return withLeaker(folder, work, [`--inspect-port=${await findFreePort()}`]);
}

/** Returns how many were freed, in words. */
async function release(trial: Trial, route: ReleaseRoute, expected: number): Promise<string> {
  const attempt = await applyToLeaker(trial, { remedy: 'release', routes: [route] });
  await trial.leaker.requireWell();
  requireFreed(attempt, expected);
  return `${attempt.freed_ptys} of ${LEAKED_PTYS} terminals`;
}

async function findFreePort(): Promise<number> {
  const server = createServer((socket) => socket.end()).listen(0, LOOPBACK);
  try {
    await once(server, 'listening');
    const { port } = server.address() as AddressInfo;
    // Listening works even while loopback is down, as it is in some sandboxes.
    await once(connect(port, LOOPBACK).resume(), 'close');
    return port;
  } catch (error) {
    throw new Lack(`loopback does not work here (${errorMessage(error)})`);
  } finally {
    await once(server.close(), 'close');
  }
}
