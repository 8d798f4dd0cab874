import { execa } from 'execa';
import { findHelper, parseHelperLine } from '../../system/helper.ts';
import { logFailure } from '../../system/log.ts';
import type { EvidenceByProcess, Observation, ObservedProcess } from '../observation.ts';
import { listDarwinPtys } from './darwin-pool.ts';
import { examinationSchema, toEvidence } from './helper-evidence.ts';
import { scanSchema, toObservedProcess } from './helper-scan.ts';
import { LsofProbe } from './lsof.ts';

/** Far longer than a scan takes, so the helper is stuck. */
const TIME_LIMIT_MS = 10_000;

/** The macOS probe: the helper, with `lsof` taking over for any scan in which that is missing or fails. */
export class DarwinProbe extends LsofProbe {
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
    const line = await runHelper(['scan']);
    const { pool_max: max, processes } = parseHelperLine(line, 'scan', scanSchema);
    if (!processes.some(({ pid, descriptors }) => pid === process.pid && descriptors)) {
      throw new Error('the helper did not list Honk’s own process');
    }
    const takenAt = Date.now();
    const ptys = listDarwinPtys(this.system.devFolder, takenAt);
    return {
      takenAt,
      processes: processes.map((row) => toObservedProcess(row, takenAt)),
      ptys,
      pool: { used: ptys.length, max },
    };
  }

  override async examine(subjects: ObservedProcess[]): Promise<EvidenceByProcess> {
    if (subjects.length === 0) return new Map();
    try {
      const pids = subjects.map(({ pid }) => String(pid));
      const line = await runHelper(['examine', ...pids]);
      return toEvidence(parseHelperLine(line, 'examine', examinationSchema), subjects);
    } catch (error) {
      logFailure('Taking a closer look through lsof, which is slower', error);
      return super.examine(subjects);
    }
  }
}

async function runHelper(args: string[]): Promise<string> {
  const { stdout } = await execa(findHelper(), args, {
    stdin: 'ignore',
    timeout: TIME_LIMIT_MS,
    killSignal: 'SIGKILL',
  });
  return stdout;
}
