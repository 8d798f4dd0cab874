import { readdirSync, statSync } from 'node:fs';
import path from 'node:path';
import { SECOND_MS } from '../../contract/units.ts';
import type { ObservedPty } from '../observation.ts';
import { slaveId } from './darwin-formats.ts';

/** On macOS a node exists for as long as either end is open, so `/dev` lists the whole pool. */
export function listDarwinPtys(devFolder: string, now: number): ObservedPty[] {
  return readdirSync(devFolder).flatMap((name): ObservedPty[] => {
    const id = slaveId(`/dev/${name}`);
    const stats = id === null ? undefined : statSync(path.join(devFolder, name), { throwIfNoEntry: false });
    if (id === null || !stats) return [];
    // A closed master cannot be told from a hidden one, and either leaves the PTY unattributed.
    const silentSecs = (now - Math.max(stats.atimeMs, stats.mtimeMs)) / SECOND_MS;
    const node = { path: `/dev/${name}`, stamp: stats.ctimeMs };
    return [{ id, path: node.path, inOwnPool: true, master: 'open', silentSecs, node }];
  });
}

export function countDarwinPtys(devFolder: string): number {
  return readdirSync(devFolder).filter((name) => slaveId(`/dev/${name}`) !== null).length;
}
