import { execa } from 'execa';
import { findHelper, parseHelperLine } from '../../system/helper.ts';
import { logFailure } from '../../system/log.ts';
import type { Observation } from '../observation.ts';
import { listDarwinPtys } from './darwin-pool.ts';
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
    const { stdout } = await execa(findHelper(), ['scan'], {
      stdin: 'ignore',
      timeout: TIME_LIMIT_MS,
      killSignal: 'SIGKILL',
    });
    const { pool_max: max, processes } = parseHelperLine(stdout, 'scan', scanSchema);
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
}
