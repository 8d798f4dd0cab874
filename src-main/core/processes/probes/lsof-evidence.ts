import type { EvidenceByProcess, ObservedProcess } from '../observation.ts';
import { withoutObservedPtys, type FoundFile } from './darwin-open-files.ts';
import { parseEnvironmentAfter } from './darwin-ps-details.ts';
import { classifyFiles, findSelfPipes, withoutSharedPipes, type LsofFile } from './lsof-files.ts';
import {
  listEveryonesFiles,
  listFiles,
  listProcesses,
  listWithEnvironments,
  type Tools,
} from './lsof-tools.ts';

/** Takes a closer look through `lsof` and `ps`. Rejects when either fails. */
export async function gatherEvidence(subjects: ObservedProcess[], tools: Tools): Promise<EvidenceByProcess> {
  const pids = subjects.map(({ pid }) => pid);
  const files = await readFiles(pids, tools);
  const withEnvironments = await listWithEnvironments(pids, tools);
  // Last, so that a start time that still matches vouches for all of the above.
  const details = await listProcesses(pids, tools);

  const found: EvidenceByProcess = new Map();
  for (const subject of subjects) {
    const row = details.get(subject.pid);
    if (row?.startId !== subject.startId) continue;
    const withEnvironment = withEnvironments.get(subject.pid)?.command ?? '';
    found.set(subject, {
      openFiles: withoutObservedPtys(files.get(subject.pid) ?? null, subject),
      environment: parseEnvironmentAfter(row.command, withEnvironment),
      cpuTime: row.cpuTime,
      hasTerminal: row.hasTerminal,
      isBeingDebugged: row.isBeingDebugged,
    });
  }
  return found;
}

async function readFiles(pids: number[], tools: Tools): Promise<Map<number, FoundFile[] | null>> {
  const tables = await listFiles(pids, tools);
  let everyone: Map<number, LsofFile[]> | undefined;
  const files = new Map<number, FoundFile[] | null>();
  for (const pid of pids) {
    const table = tables.get(pid) ?? [];
    let ownPipes = findSelfPipes(table);
    if (ownPipes.size > 0) {
      // Listing every process takes seconds, so it waits until a pipe is in question.
      everyone ??= await listEveryonesFiles(tools);
      const filesOfOthers = [...everyone].flatMap(([holder, held]) => (holder === pid ? [] : held));
      ownPipes = withoutSharedPipes(ownPipes, filesOfOthers);
    }
    files.set(pid, classifyFiles(table, ownPipes));
  }
  return files;
}
