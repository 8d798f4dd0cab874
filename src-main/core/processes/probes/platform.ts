import { MissingPrerequisite } from '../observation.ts';
import type { Probe } from '../probe.ts';
import { ProcfsProbe } from './procfs.ts';

export async function createProbe(): Promise<Probe> {
  if (process.platform === 'linux') return new ProcfsProbe();
  // On demand, so that a scan on Linux does not load the Mac's probes.
  if (process.platform === 'darwin') return new (await import('./helper.ts')).DarwinProbe();
  throw new MissingPrerequisite(`Honk runs on macOS and Linux, not on ${process.platform}.`);
}
