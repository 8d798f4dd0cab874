import type { EvidenceByProcess, ObservedProcess } from '../observation.ts';
import { LSOF_FLAGS } from './darwin-formats.ts';
import { withoutObservedPtys, type FoundFile } from './darwin-open-files.ts';
import { DETAIL_COLUMNS, parseEnvironmentAfter, parsePsDetails } from './darwin-ps-details.ts';
import {
  classifyFiles,
  FILE_FIELDS,
  findSelfPipes,
  parseFileTables,
  withoutSharedPipes,
  type LsofFile,
} from './lsof-files.ts';

/** Each runs its program, and gives what it printed. */
type Tools = Record<'lsof' | 'ps', (args: string[]) => Promise<string>>;

const PS_FORMAT = DETAIL_COLUMNS.flatMap((column) => ['-o', `${column}=`]);

/** Takes a closer look through `lsof` and `ps`. Rejects when either fails. */
export async function gatherEvidence(subjects: ObservedProcess[], tools: Tools): Promise<EvidenceByProcess> {
  const pids = subjects.map(({ pid }) => pid);
  const files = await readFiles(pids, tools);
  const withEnvironments = parsePsDetails(await tools.ps(['-p', pids.join(), '-ww', '-E', ...PS_FORMAT]));
  // Last, so that a start time that still matches vouches for all of the above.
  const details = parsePsDetails(await tools.ps(['-p', listWithHonk(pids), '-ww', ...PS_FORMAT]));
  if (!details.has(process.pid)) throw new Error('ps did not list Honk’s own process.');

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
  const tables = await listFiles(['-p', listWithHonk(pids)], tools);
  let everyone: Map<number, LsofFile[]> | undefined;
  const files = new Map<number, FoundFile[] | null>();
  for (const pid of pids) {
    const table = tables.get(pid) ?? [];
    let ownPipes = findSelfPipes(table);
    if (ownPipes.size > 0) {
      // Listing every process takes seconds, so it waits until a pipe is in question.
      everyone ??= await listFiles([], tools);
      const filesOfOthers = [...everyone].flatMap(([holder, held]) => (holder === pid ? [] : held));
      ownPipes = withoutSharedPipes(ownPipes, filesOfOthers);
    }
    files.set(pid, classifyFiles(table, ownPipes));
  }
  return files;
}

async function listFiles(selection: string[], tools: Tools): Promise<Map<number, LsofFile[]>> {
  const tables = parseFileTables(await tools.lsof([LSOF_FLAGS, '-F', FILE_FIELDS, ...selection]));
  if (!tables.has(process.pid)) throw new Error('lsof did not list Honk’s own process.');
  return tables;
}

/** Both programs exit with 1 when a process has gone, so only Honk's own row shows that they worked. */
function listWithHonk(pids: number[]): string {
  return [...new Set([...pids, process.pid])].join();
}
