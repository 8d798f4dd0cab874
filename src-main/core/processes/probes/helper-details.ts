import * as z from 'zod';
import { logFailure } from '../../../system/log.ts';
import { MARK_VARIABLES } from '../details.ts';
import type { ByProcess, DetailReader, Marks, Sockets, Streams } from '../details.ts';
import type { ObservedProcess } from '../observation.ts';
import { onlyReadable, readEach } from './darwin-details.ts';
import { MarkMemory, parseMarks } from './darwin-marks.ts';

/** Runs a command of the helper, and gives the data of its line. */
type AskHelper = <Data>(command: string, args: string[], schema: z.ZodType<Data>) => Promise<Data>;

const marksSchema = z
  .object({ entries: z.array(z.string()).optional() })
  .transform(({ entries }): Marks | null => (entries ? parseMarks(entries) : null));
const socketsSchema = z
  .object({
    ports: z.array(z.int()),
    connections: z.array(z.int()).optional(),
    has_local_client: z.boolean().optional(),
  })
  .transform(({ ports, connections, has_local_client: hasLocalClient }): Sockets => ({
    ports,
    connections: connections ?? null,
    ...(hasLocalClient && { hasLocalClient }),
    usesDisplay: false,
  }));
const streamSchema = z.enum(['deserted', 'revoked', 'other']);
const streamsSchema = z.object({ stdin: streamSchema, stdout: streamSchema, feeders: z.array(z.int()) });

/** Reads details through the helper, and through `fallback` for any call in which that is missing or fails. */
export class HelperDetails implements DetailReader {
  readonly #askHelper: AskHelper;
  readonly #fallback: DetailReader;
  readonly #marks = new MarkMemory((subjects) =>
    this.#read('marks', marksSchema, subjects, [MARK_VARIABLES.join()]),
  );

  constructor(askHelper: AskHelper, fallback: DetailReader) {
    this.#askHelper = askHelper;
    this.#fallback = fallback;
  }

  marks(subjects: ObservedProcess[]): Promise<ByProcess<Marks>> {
    return orElse(this.#marks.of(subjects), () => this.#fallback.marks(subjects));
  }

  memory(subjects: ObservedProcess[]): Promise<ByProcess<number>> {
    return orElse(this.#read('memory', z.number(), subjects), () => this.#fallback.memory(subjects));
  }

  sockets(subjects: ObservedProcess[]): Promise<ByProcess<Sockets>> {
    return orElse(this.#read('sockets', socketsSchema, subjects), () => this.#fallback.sockets(subjects));
  }

  streams(subjects: ObservedProcess[]): Promise<ByProcess<Streams>> {
    return orElse(this.#read('streams', streamsSchema, subjects), () => this.#fallback.streams(subjects));
  }

  /** The helper can read only this user's processes. */
  listeningPorts(): Promise<Set<number>> {
    return this.#fallback.listeningPorts();
  }

  async #read<Detail>(
    command: string,
    detail: z.ZodType<Detail>,
    subjects: ObservedProcess[],
    firstArguments: string[] = [],
  ): Promise<ByProcess<Detail>> {
    const readable = onlyReadable(subjects);
    if (readable.length === 0) return new Map();
    const pids = readable.map(({ pid }) => String(pid));
    const rowSchema = z.object({ pid: z.int(), start_secs: z.int(), detail });
    const schema = z.object({ processes: z.array(rowSchema) });
    const { processes } = await this.#askHelper(command, [...firstArguments, ...pids], schema);
    const rows = new Map(processes.map((row) => [row.pid, row]));
    return readEach(readable, ({ pid, startId }) => {
      const row = rows.get(pid);
      return row && String(row.start_secs) === startId ? row.detail : undefined;
    });
  }
}

async function orElse<Result>(
  viaHelper: Promise<Result>,
  viaFallback: () => Promise<Result>,
): Promise<Result> {
  try {
    return await viaHelper;
  } catch (error) {
    logFailure('Reading details through lsof and ps, which prove less', error);
    return viaFallback();
  }
}
