import { realpathSync } from 'node:fs';
import { homedir } from 'node:os';
import path from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import type { LoadedSettings } from '../../contract/settings/settings.ts';
import { assess, type Assessment } from '../../features/terminals/assessment/assessment.ts';
import { Examiner, type Purpose } from '../../features/terminals/assessment/closer-look.ts';
import type { Dossier } from '../../features/terminals/assessment/dossier.ts';
import { survey } from '../../features/terminals/assessment/survey.ts';
import type { Pty } from '../../features/terminals/ledger/ledger.ts';
import { loadProtectionElsewhere, loadSettings, type Overrides } from '../../settings/load.ts';
import { createSerial } from '../../system/serial.ts';
import { SECOND_LOOK_MS } from './cpu-watch.ts';
import { readHostedPtys } from './hosted-ptys.ts';
import { hidesPtys, type Depth, type Observation, type Probe } from './observation.ts';
import { createProbe } from './probes/platform.ts';
import { readProtectList } from './protect-list.ts';
import { isWithin } from './protection.ts';

export interface Scanner extends Pick<Probe, 'identify' | 'countPtys' | 'readPool'> {
  /** Reads the machine and the settings afresh. It is for display, so one look at an agent's CPU time will do. */
  scan(depth?: Depth): Promise<Assessment>;
  /** A full scan to plan from, for these processes or else for every finding. None is `clean` on one look. */
  scanToAct(pids?: number[], wantsInspector?: boolean): Promise<Assessment>;
  /** The same, and it marks the PTYs that have not been leaked in two looks. */
  scanToRelease(pids: number[]): Promise<Assessment>;
  settings(): LoadedSettings;
}

export async function createScanner(overrides: Overrides = {}, load = loadSettings): Promise<Scanner> {
  const probe = await createProbe();
  const examiner = new Examiner(probe);
  const scope = process.env.HONK_SCOPE ? realpathSync(process.env.HONK_SCOPE) : null;
  const self = { pid: process.pid, uid: process.geteuid?.() ?? -1, home: path.resolve(homedir()) };
  const inTurn = createSerial();
  // On macOS each question starts a program, and a plan can have hundreds of targets.
  const identifyInTurn = createSerial();

  const look = (depth: Depth, purpose: Purpose): Promise<Dossier> =>
    inTurn(async () => {
      const observation = await probe.observe(depth);
      const visible = scope ? limitTo(scope, observation) : observation;
      const loaded = load(overrides);
      const elsewhere = loadProtectionElsewhere();
      const protectList = readProtectList([...loaded.settings.safety.protect, ...elsewhere.protect]);
      const policy = { ...loaded, problem: loaded.problem ?? elsewhere.problem, self, scope, protectList };
      return examiner.examine(survey(visible, policy, readHostedPtys()), purpose);
    });

  return {
    scan: async (depth = 'full') => assess(await look(depth, { namedPids: [], wantsInspector: false })),
    async scanToAct(pids, wantsInspector = false) {
      const purpose = { namedPids: pids ?? [], wantsInspector };
      const first = assess(await look('full', purpose));
      if (!needsSecondLook(first, pids)) return first;
      await delay(SECOND_LOOK_MS);
      return assess(withoutSingleLooks(await look('full', purpose)));
    },
    async scanToRelease(namedPids) {
      const first = await look('full', { namedPids, wantsInspector: false });
      await delay(SECOND_LOOK_MS);
      const second = withoutSingleLooks(await look('full', { namedPids, wantsInspector: true }));
      return assess({ ...second, freshLeaks: leakedOnlyIn(second, first) });
    },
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

function needsSecondLook({ findings, label, cpuUse }: Assessment, pids: number[] | undefined): boolean {
  return [...findings].some(([subject, { action }]) => {
    const isAskedAbout = pids?.includes(subject.pid) ?? true;
    const isCleanAgent = action === 'clean' && label(subject).kind === 'agent';
    return isAskedAbout && isCleanAgent && cpuUse.get(subject) !== 'still';
  });
}

/** An agent that turned up only for the second look has not been watched at all. */
function withoutSingleLooks(dossier: Dossier): Dossier {
  return { ...dossier, cpuUse: new Map([...dossier.cpuUse].filter(([, use]) => use !== 'seen once')) };
}

/** A program that opens a PTY for each command has one with no user at almost any moment, often at one index. */
function leakedOnlyIn(later: Dossier, earlier: Dossier): Dossier['freshLeaks'] {
  const leaks = ({ ledger }: Dossier): Pty[] => ledger.ptys.filter(({ state }) => state === 'leaked');
  const stamps = new Map(leaks(earlier).map(({ id, node }) => [id, node?.stamp]));
  const fresh = leaks(later).filter(({ id, node }) => !stamps.has(id) || stamps.get(id) !== node?.stamp);
  return new Set(fresh.map(({ id }) => id));
}
