import { existsSync, readFileSync } from 'node:fs';
import which from 'which';
import type { Limit } from '../../../contract/terminals/limit.ts';
import { readKernelCount } from '../../../core/processes/probes/procfs-pools.ts';
import type { Scanner } from '../../../core/processes/scanner.ts';
import { ifPossible } from '../../../system/log.ts';
import { findSystemProgram } from '../../../system/privilege.ts';
import { persistFileOn, type LimitSystem } from './commands.ts';

export interface LimitMachine extends LimitSystem {
  /** Reads afresh each time. */
  read(): Promise<Limit>;
}

export async function findLimitMachine(
  scanner: Scanner,
  platform: NodeJS.Platform = process.platform,
  persistFile: string = persistFileOn(platform),
): Promise<LimitMachine> {
  return {
    platform,
    persistFile,
    sysctl: findSystemProgram('sysctl'),
    prompter: await which(platform === 'darwin' ? 'osascript' : 'pkexec', { nothrow: true }),
    async read() {
      const { observation } = await scanner.scan();
      const { pool, poolLimit = 'system' } = observation;
      const persisted = existsSync(persistFile);
      return {
        pool,
        pool_limit: poolLimit,
        system_max: poolLimit === 'system' ? pool.max : readKernelCount('max'),
        persist_file: persistFile,
        persisted,
        persisted_max: persisted ? readPersistedMax(persistFile) : null,
      };
    },
  };
}

function readPersistedMax(file: string): number | null {
  const text = ifPossible(`read ${file}`, () => readFileSync(file, 'utf8')) ?? '';
  const setting = /(?:^kernel\.pty\.max|>kern\.tty\.ptmx_max) *= *(\d+)/m.exec(text);
  return setting && Number(setting[1]);
}
