import { existsSync } from 'node:fs';
import * as z from 'zod';
import { keyOf, type ObservedProcess } from '../../../core/processes/observation.ts';
import type { ProcessTree } from '../../../core/processes/process-tree.ts';
import { readJson } from '../../../system/files.ts';
import { stateFile, writeStateFile } from '../../../system/paths.ts';

const fileSchema = z.object({ version: z.literal(1), kept: z.array(z.string()) });

/** The processes that a person chose to keep, by PID and start time. Null when the file is damaged. */
export function readKept(): Set<string> | null {
  if (!existsSync(stateFile('kept'))) return new Set();
  const file = readJson(stateFile('kept'), fileSchema);
  return file && new Set(file.kept);
}

/** Every member is named, so that a tree stays kept when its root exits. Those that have gone are dropped. */
export function setKept(members: ObservedProcess[], isKept: boolean, tree: ProcessTree): void {
  const kept = new Set([...(readKept() ?? [])].filter((key) => tree.withKey(key)));
  for (const key of members.map(keyOf)) {
    if (isKept) kept.add(key);
    else kept.delete(key);
  }
  writeStateFile('kept', JSON.stringify({ version: 1, kept: [...kept] }));
}
