import { LSOF_FLAGS } from './darwin-formats.ts';
import { DETAIL_COLUMNS, parsePsDetails, type PsDetails } from './darwin-ps-details.ts';
import { FILE_FIELDS, parseFileTables, type LsofFile } from './lsof-files.ts';

/** Each runs its program, and gives what it printed. */
export type Tools = Record<'lsof' | 'ps' | 'netstat', (args: string[]) => Promise<string>>;

const PS_FORMAT = DETAIL_COLUMNS.flatMap((column) => ['-o', `${column}=`]);

export async function listProcesses(pids: number[], tools: Tools): Promise<Map<number, PsDetails>> {
  const rows = parsePsDetails(await tools.ps(['-p', listWithHonk(pids), '-ww', ...PS_FORMAT]));
  if (!rows.has(process.pid)) throw new Error('ps did not list Honk’s own process.');
  return rows;
}

/** Each command is followed by its environment, so none may be logged or kept. */
export async function listWithEnvironments(pids: number[], tools: Tools): Promise<Map<number, PsDetails>> {
  return parsePsDetails(await tools.ps(['-p', pids.join(), '-ww', '-E', ...PS_FORMAT]));
}

export function listFiles(pids: number[], tools: Tools): Promise<Map<number, LsofFile[]>> {
  return runLsof(['-p', listWithHonk(pids)], tools);
}

export function listEveryonesFiles(tools: Tools): Promise<Map<number, LsofFile[]>> {
  return runLsof([], tools);
}

async function runLsof(selection: string[], tools: Tools): Promise<Map<number, LsofFile[]>> {
  const tables = parseFileTables(await tools.lsof([LSOF_FLAGS, '-F', FILE_FIELDS, ...selection]));
  if (!tables.has(process.pid)) throw new Error('lsof did not list Honk’s own process.');
  return tables;
}

/** Both programs exit with 1 when a process has gone, so only Honk's own row shows that they worked. */
function listWithHonk(pids: number[]): string {
  return [...new Set([...pids, process.pid])].join();
}
