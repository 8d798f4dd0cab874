import { realpathSync } from 'node:fs';
import { homedir } from 'node:os';
import path from 'node:path';
import type { LoadedSettings } from '../../contract/settings/settings.ts';
import { loadProtectionElsewhere, loadSettings, type Overrides } from '../../settings/load.ts';
import { createSerial } from '../../system/serial.ts';
import { CpuWatch, type CpuUse } from './cpu-watch.ts';
import { hidesPtys, keyOf } from './observation.ts';
import type { Depth, EvidenceByProcess, Observation, ObservedProcess } from './observation.ts';
import type { Probe } from './probe.ts';
import { createProbe } from './probes/platform.ts';
import { readProtectList } from './protect-list.ts';
import { isWithin } from './protection.ts';
import { makeScan, type Examination, type Scan } from './scan.ts';

export interface Scanner extends Pick<Probe, 'identify' | 'countPtys' | 'readPool'> {
  /** Reads the machine and the settings afresh. */
  scan(depth?: Depth): Promise<Scan>;
  settings(): LoadedSettings;
}

export async function createScanner(overrides: Overrides = {}, load = loadSettings): Promise<Scanner> {
  const probe = await createProbe();
  const cpuWatch = new CpuWatch();
  const scope = process.env.HONK_SCOPE ? realpathSync(process.env.HONK_SCOPE) : null;
  const self = { pid: process.pid, uid: process.geteuid?.() ?? -1, home: path.resolve(homedir()) };
  const inTurn = createSerial();
  // On macOS each question starts a program, and a plan can have hundreds of targets.
  const identifyInTurn = createSerial();

  async function scan(depth: Depth): Promise<Scan> {
    const observation = await probe.observe(depth);
    const visible = scope ? limitTo(scope, observation) : observation;
    const loaded = load(overrides);
    const elsewhere = loadProtectionElsewhere();
    const protectList = readProtectList([...loaded.settings.safety.protect, ...elsewhere.protect]);
    const keepList = readProtectList([...loaded.settings.leftovers.keep, ...elsewhere.keep]);
    const problem = loaded.problem ?? elsewhere.problem;
    const policy = { ...loaded, problem, self, scope, protectList, keepList };
    cpuWatch.beginScan();
    return makeScan(visible, policy, {
      examine: (subjects) => inTurn(() => examine(subjects)),
      details: probe.details,
    });
  }

  async function examine(subjects: ObservedProcess[]): Promise<Examination> {
    const evidence = await probe.examine(subjects.filter(({ descriptors }) => descriptors !== null));
    return { evidence, cpuUse: compareCpu(cpuWatch, evidence) };
  }

  return {
    scan: (depth = 'full') => inTurn(() => scan(depth)),
    settings: () => load(overrides),
    countPtys: () => probe.countPtys(),
    readPool: probe.readPool?.bind(probe),
    identify: (pid) => identifyInTurn(() => probe.identify(pid)),
  };
}

/** Outside the scope, processes look like another user's: present, but unreadable. */
function limitTo(scope: string, observation: Observation): Observation {
  const processes = observation.processes.map((each) =>
    isWithin(scope, each.folder) ? each : { ...each, descriptors: null, hasStalled: hidesPtys(each) },
  );
  return { ...observation, processes };
}

function compareCpu(cpuWatch: CpuWatch, evidence: EvidenceByProcess): Examination['cpuUse'] {
  const cpuTimes = new Map<string, number>();
  for (const [subject, { cpuTime }] of evidence) {
    if (cpuTime !== null) cpuTimes.set(keyOf(subject), cpuTime);
  }
  const byKey = cpuWatch.look(cpuTimes, performance.now());

  const uses = new Map<ObservedProcess, CpuUse>();
  for (const subject of evidence.keys()) {
    const use = byKey.get(keyOf(subject));
    if (use) uses.set(subject, use);
  }
  return uses;
}
