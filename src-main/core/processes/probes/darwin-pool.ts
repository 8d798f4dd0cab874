import { readdirSync, statSync } from 'node:fs';
import path from 'node:path';
import { SECOND_MS } from '../../../contract/units.ts';
import type { ObservedProcess, ObservedPty } from '../observation.ts';
import { slaveId } from './darwin-formats.ts';

/** On macOS a node exists for as long as either end is open, so `/dev` lists the whole pool. */
export function listDarwinPtys(devFolder: string, processes: ObservedProcess[], now: number): ObservedPty[] {
  const descriptors = processes.flatMap((each) => each.descriptors ?? []);
  const mastered = new Set(descriptors.filter(({ end }) => end === 'master').map(({ pty }) => pty));
  return readdirSync(devFolder).flatMap((name): ObservedPty[] => {
    const id = slaveId(`/dev/${name}`);
    const stats = id === null ? undefined : statSync(path.join(devFolder, name), { throwIfNoEntry: false });
    if (id === null || !stats) return [];
    // A closed master cannot be told from one that sshd, sudo or another user holds.
    const master = mastered.has(id) ? 'open' : 'unseen';
    const silentSecs = (now - Math.max(stats.atimeMs, stats.mtimeMs)) / SECOND_MS;
    const node = { path: `/dev/${name}`, stamp: stats.ctimeMs };
    return [{ id, path: node.path, inOwnPool: true, master, isRevokedWithLeader: true, silentSecs, node }];
  });
}

export function countDarwinPtys(devFolder: string): number {
  return readdirSync(devFolder).filter((name) => slaveId(`/dev/${name}`) !== null).length;
}
