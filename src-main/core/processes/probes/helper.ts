import type * as z from 'zod';
import { findHelper, parseHelperLine } from '../../../system/helper.ts';
import { logFailure } from '../../../system/log.ts';
import { runWithin, type Answer } from '../../../system/run-within.ts';
import type { DetailReader } from '../details.ts';
import type { EvidenceByProcess, Observation, ObservedProcess } from '../observation.ts';
import { listDarwinPtys } from './darwin-pool.ts';
import { HelperDetails } from './helper-details.ts';
import { examinationSchema, toEvidence } from './helper-evidence.ts';
import { scanSchema, toObservedProcess } from './helper-scan.ts';
import { LsofDetails } from './lsof-details.ts';
import { LsofProbe } from './lsof.ts';

/** Far longer than a scan takes, so the helper is stuck. */
const TIME_LIMIT_MS = 10_000;

/** The macOS probe: the helper, with `lsof` taking over for any scan in which that is missing or fails. */
export class DarwinProbe extends LsofProbe {
  override readonly details: DetailReader = new HelperDetails(askHelper, new LsofDetails(this.tools));
  /** Where each helper that is still stuck got stuck. Later helpers skip those reads, or every scan would leave one more stuck. */
  readonly #stalls = new Set<string[]>();

  override async observe(): Promise<Observation> {
    try {
      return await this.observeWithHelper();
    } catch (error) {
      logFailure('Scanning through lsof, which is slower', error);
      return this.observeWithLsof();
    }
  }

  observeWithLsof(): Promise<Observation> {
    return super.observe();
  }

  async observeWithHelper(): Promise<Observation> {
    const avoided = [...this.#stalls].flat();
    const { stdout, exited } = await runHelper(['scan', ...avoided]);
    const { pool_max: max, processes: rows } = parseHelperLine(stdout, 'scan', scanSchema);
    const stalls = rows.flatMap(({ pid, stalled }) => (stalled ? `${pid}:${stalled}` : []));
    const ownStalls = stalls.filter((stall) => !avoided.includes(stall));
    this.#stalls.add(ownStalls);
    void exited.then(() => this.#stalls.delete(ownStalls));
    if (!rows.some(({ pid, descriptors }) => pid === process.pid && descriptors)) {
      throw new Error('the helper did not list Honk’s own process');
    }
    const takenAt = Date.now();
    const processes = rows.map((row) => toObservedProcess(row, takenAt));
    const ptys = listDarwinPtys(this.system.devFolder, processes, takenAt);
    return { takenAt, processes, ptys, pool: { used: ptys.length, max } };
  }

  override async examine(subjects: ObservedProcess[]): Promise<EvidenceByProcess> {
    if (subjects.length === 0) return new Map();
    try {
      const pids = subjects.map(({ pid }) => String(pid));
      return toEvidence(await askHelper('examine', pids, examinationSchema), subjects);
    } catch (error) {
      logFailure('Taking a closer look through lsof, which is slower', error);
      return super.examine(subjects);
    }
  }
}

async function askHelper<Data>(command: string, args: string[], schema: z.ZodType<Data>): Promise<Data> {
  const { stdout } = await runHelper([command, ...args]);
  return parseHelperLine(stdout, command, schema);
}

/** Its answer is one line. A helper with a thread that waits for a dead mount prints that, and cannot exit. */
async function runHelper(args: string[]): Promise<Answer> {
  const isWhole = (stdout: string): boolean => stdout.endsWith('\n');
  const answer = await runWithin(findHelper(), args, { limitMs: TIME_LIMIT_MS, isWhole });
  if (answer.exitCode) throw new Error(`the helper exited with ${answer.exitCode}: ${answer.stderr.trim()}`);
  return answer;
}
