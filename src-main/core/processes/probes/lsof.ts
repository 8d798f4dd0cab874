import { statSync } from 'node:fs';
import type { Pool } from '../../../contract/processes/process.ts';
import { SECOND_MS } from '../../../contract/units.ts';
import { logFailure } from '../../../system/log.ts';
import { runWithin } from '../../../system/run-within.ts';
import type { DetailReader } from '../details.ts';
import { MissingPrerequisite } from '../observation.ts';
import type { EvidenceByProcess, Observation, ObservedProcess } from '../observation.ts';
import type { Probe } from '../probe.ts';
import { withoutEnvironment } from './darwin-arguments.ts';
import { LSOF_FLAGS, parseLsof, parsePs, PS_COLUMNS, splitCommand } from './darwin-formats.ts';
import type { OpenFiles, PsRow } from './darwin-formats.ts';
import { countDarwinPtys, listDarwinPtys } from './darwin-pool.ts';
import { LsofDetails } from './lsof-details.ts';
import { gatherEvidence } from './lsof-evidence.ts';
import type { Tools } from './lsof-tools.ts';

// Absolute, since an app started from Finder has almost no PATH.
const MACOS = {
  lsof: '/usr/sbin/lsof',
  ps: '/bin/ps',
  netstat: '/usr/sbin/netstat',
  sysctl: '/usr/sbin/sysctl',
  devFolder: '/dev',
  // lsof takes seconds on a busy Mac, and for ever when a process has a file on a dead network mount.
  timeLimitMs: 20_000,
};
export type DarwinSystem = typeof MACOS;

const PS_FORMAT = PS_COLUMNS.flatMap((column) => ['-o', `${column}=`]);

/** Reads macOS through `lsof` and `ps`. They run on pipes, so it works when the pool is full. */
export class LsofProbe implements Probe {
  protected readonly system: DarwinSystem;
  protected readonly tools: Tools = {
    lsof: (args) => this.#run(this.system.lsof, args),
    ps: (args) => this.#run(this.system.ps, args),
    netstat: (args) => this.#run(this.system.netstat, args),
  };
  readonly details: DetailReader = new LsofDetails(this.tools);

  constructor(system: DarwinSystem = MACOS) {
    this.system = system;
  }

  async observe(): Promise<Observation> {
    const { lsof, ps, devFolder } = this.system;
    const { max } = await this.readPool();
    const files = parseLsof(await this.#run(lsof, [LSOF_FLAGS, '-F', 'pfrn']));
    // After lsof, so that a process born meanwhile still counts as the user of its terminal.
    const rows = parsePs(await this.#run(ps, ['-axww', ...PS_FORMAT]));
    // Both exit with 1 for harmless reasons too, so their output is what shows that they worked.
    if (!files.has(process.pid)) throw new Error('lsof did not list Honk’s own process.');
    if (!rows.some(({ pid }) => pid === process.pid)) throw new Error('ps did not list Honk’s own process.');

    const takenAt = Date.now();
    const processes = rows.map((row) => combine(row, files.get(row.pid), takenAt));
    const ptys = listDarwinPtys(devFolder, processes, takenAt);
    return { takenAt, processes, ptys, pool: { used: ptys.length, max } };
  }

  async examine(subjects: ObservedProcess[]): Promise<EvidenceByProcess> {
    if (subjects.length === 0) return new Map();
    try {
      return await gatherEvidence(subjects, this.tools);
    } catch (error) {
      // The scan must still be shown, and without evidence every agent counts as in use.
      logFailure('Could not take a closer look at processes', error);
      return new Map();
    }
  }

  countPtys(): number {
    return countDarwinPtys(this.system.devFolder);
  }

  async readPool(): Promise<Pool> {
    const max = Number(await this.#run(this.system.sysctl, ['-n', 'kern.tty.ptmx_max']));
    if (!(max > 0)) throw new Error('sysctl did not report kern.tty.ptmx_max.');
    return { used: this.countPtys(), max };
  }

  async identify(pid: number): Promise<string | null> {
    const [row] = parsePs(await this.#run(this.system.ps, ['-p', String(pid), ...PS_FORMAT]));
    return row && row.state !== 'zombie' ? String(row.startSecs) : null;
  }

  async #run(tool: string, args: string[]): Promise<string> {
    const terms = { limitMs: this.system.timeLimitMs, env: { ...process.env, LC_ALL: 'C', TZ: 'UTC' } };
    const { stdout, exitCode } = await runWithin(tool, args, terms).catch((error: NodeJS.ErrnoException) => {
      throw error.code === 'ENOENT'
        ? new MissingPrerequisite(`Honk needs ${tool}, which is missing.`)
        : error;
    });
    // Without what it printed, which for `ps -E` holds secrets.
    if (exitCode !== 0 && exitCode !== 1) throw new Error(`${tool} failed with exit code ${exitCode}.`);
    return stdout;
  }
}

function combine(
  { startSecs, command, ...row }: PsRow,
  files: OpenFiles | undefined,
  now: number,
): ObservedProcess {
  return {
    ...row,
    startId: String(startSecs),
    ageSecs: Math.max(0, now / SECOND_MS - startSecs),
    // Apple's ps has no `sigignore`. Assuming that a hangup ends every process errs towards sparing it.
    ignoresHangup: false,
    argv: withoutEnvironment(splitCommand(command, isFile)),
    ...(files ?? { executable: null, folder: null, holdsDevTty: false, descriptors: null }),
  };
}

function isFile(file: string): boolean {
  try {
    return statSync(file).isFile();
  } catch {
    // These are guesses at a path, so most name nothing.
    return false;
  }
}
