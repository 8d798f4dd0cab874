import { MIB } from '../../../contract/units.ts';
import { logFailure } from '../../../system/log.ts';
import { MARK_VARIABLES } from '../details.ts';
import type { ByProcess, DetailReader, Marks, Sockets, Streams } from '../details.ts';
import type { ObservedProcess } from '../observation.ts';
import { onlyReadable, readEach } from './darwin-details.ts';
import { NETSTAT_FLAGS, parseListeners } from './darwin-listeners.ts';
import { MarkMemory, parseMarks } from './darwin-marks.ts';
import { splitEnvironmentAfter, type PsDetails } from './darwin-ps-details.ts';
import { feedingHandle, indexPipeHolders, toSockets, toStreams } from './lsof-channels.ts';
import {
  listEveryonesFiles,
  listFiles,
  listProcesses,
  listWithEnvironments,
  type Tools,
} from './lsof-tools.ts';

/** Runs a tool for these PIDs, and gives a way to look up each one's detail, by its row of `ps`. */
type Gather<Detail> = (pids: number[]) => Promise<(pid: number, row: PsDetails) => Detail | undefined>;

/** Reads details through `lsof`, `ps` and `netstat`. */
export class LsofDetails implements DetailReader {
  readonly #tools: Tools;
  readonly #marks = new MarkMemory((subjects) => this.#readMarks(subjects));

  constructor(tools: Tools) {
    this.#tools = tools;
  }

  marks(subjects: ObservedProcess[]): Promise<ByProcess<Marks>> {
    return this.#marks.of(subjects);
  }

  /** Neither tool has the footprint, so this is the resident size, which counts shared pages in each process. */
  async memory(subjects: ObservedProcess[]): Promise<ByProcess<number>> {
    return readEach(onlyReadable(subjects), ({ memoryMb }) => Math.round(memoryMb * MIB));
  }

  sockets(subjects: ObservedProcess[]): Promise<ByProcess<Sockets>> {
    return this.#read('sockets', subjects, async (pids) => {
      const tables = await listFiles(pids, this.#tools);
      return (pid) => {
        const table = tables.get(pid);
        return table && toSockets(table);
      };
    });
  }

  streams(subjects: ObservedProcess[]): Promise<ByProcess<Streams>> {
    return this.#read('streams', subjects, async (pids) => {
      const tables = await listFiles(pids, this.#tools);
      // Listing every process takes seconds, so it waits until there is a feeder to find.
      const isAnyFed = pids.some((pid) => feedingHandle(tables.get(pid) ?? []) !== '');
      const holders = indexPipeHolders(isAnyFed ? await listEveryonesFiles(this.#tools) : new Map());
      return (pid) => {
        const table = tables.get(pid);
        return table && toStreams(table, holders);
      };
    });
  }

  async listeningPorts(): Promise<Set<number>> {
    return parseListeners(await this.#tools.netstat(NETSTAT_FLAGS));
  }

  #readMarks(subjects: ObservedProcess[]): Promise<ByProcess<Marks | null>> {
    return this.#read('marks', subjects, async (pids) => {
      const withEnvironments = await listWithEnvironments(pids, this.#tools);
      return (pid, { command }) => {
        const printed = withEnvironments.get(pid)?.command;
        // It changed its title between the two runs, or was missed.
        if (!printed?.startsWith(command)) return undefined;
        const entries = splitEnvironmentAfter(command, printed, MARK_VARIABLES);
        return entries && parseMarks(entries);
      };
    });
  }

  async #read<Detail>(
    what: string,
    subjects: ObservedProcess[],
    gather: Gather<Detail>,
  ): Promise<ByProcess<Detail>> {
    const readable = onlyReadable(subjects);
    if (readable.length === 0) return new Map();
    const pids = readable.map(({ pid }) => pid);
    try {
      const detailOf = await gather(pids);
      // Last, so that a start time that still matches vouches for the detail.
      const rows = await listProcesses(pids, this.#tools);
      return readEach(readable, ({ pid, startId }) => {
        const row = rows.get(pid);
        return row?.startId === startId ? detailOf(pid, row) : undefined;
      });
    } catch (error) {
      // The scan must still be shown, and what is left out proves nothing.
      logFailure(`Could not read the ${what} of processes`, error);
      return new Map();
    }
  }
}
