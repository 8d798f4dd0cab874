import { realpathSync } from 'node:fs';
import type { LoadedSettings } from '../contract/settings/settings.ts';
import { readHostedPtys } from '../processes/hosted-ptys.ts';
import { MissingPrerequisite, type Depth, type Observation, type Probe } from '../processes/observation.ts';
import { ProcfsProbe } from '../processes/probes/procfs.ts';
import { loadSettings, type Overrides } from '../settings/load.ts';
import { createSerial } from '../system/serial.ts';
import { assess, type Assessment } from './assessment.ts';
import { isWithin } from './protection.ts';
import { survey } from './survey.ts';

export interface Scanner extends Pick<Probe, 'identify' | 'countPtys'> {
  /** Reads the machine and the settings afresh. */
  scan(depth?: Depth): Promise<Assessment>;
  settings(): LoadedSettings;
}

export async function createScanner(overrides: Overrides = {}): Promise<Scanner> {
  const probe = await createProbe();
  const scope = process.env.HONK_SCOPE ? realpathSync(process.env.HONK_SCOPE) : null;
  const self = { pid: process.pid, uid: process.geteuid?.() ?? -1 };
  const inTurn = createSerial();
  // On macOS each question starts a program, and a plan can have hundreds of targets.
  const identifyInTurn = createSerial();
  return {
    async scan(depth = 'full') {
      const observation = await inTurn(() => probe.observe(depth));
      const visible = scope ? limitTo(scope, observation) : observation;
      const policy = { ...loadSettings(overrides), self, scope };
      return assess(survey(visible, policy, readHostedPtys()));
    },
    settings: () => loadSettings(overrides),
    countPtys: () => probe.countPtys(),
    identify: (pid) => identifyInTurn(() => probe.identify(pid)),
  };
}

async function createProbe(): Promise<Probe> {
  if (process.platform === 'linux') return new ProcfsProbe();
  if (process.platform === 'darwin') return new (await import('../processes/probes/helper.ts')).DarwinProbe();
  throw new MissingPrerequisite(`Honk runs on macOS and Linux, not on ${process.platform}.`);
}

/** Outside the scope, processes look like another user's: present, but unreadable. */
function limitTo(scope: string, observation: Observation): Observation {
  const processes = observation.processes.map((each) =>
    isWithin(scope, each.folder) ? each : { ...each, descriptors: null },
  );
  return { ...observation, processes };
}
