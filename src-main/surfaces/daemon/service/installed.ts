import { existsSync, readFileSync } from 'node:fs';
import { stateFolder } from '../../../system/paths.ts';
import { launcher } from './job.ts';
import { launchd } from './launchd.ts';
import type { ServiceManager } from './manager.ts';
import { systemd } from './systemd.ts';

/** The `service` of the daemon's facts. */
export interface ServiceFacts {
  manager: ServiceManager['name'];
  file: string;
  /** Of the daemon, while the manager runs it. */
  pid: number | null;
  lingering: boolean | null;
  /** False when it names another Node, app or folder than the command that was run. */
  runs_this_copy: boolean;
}

export function platformManager(): ServiceManager {
  return process.platform === 'darwin' ? launchd() : systemd();
}

export function readServiceFile({ file }: ServiceManager): string | null {
  return existsSync(file) ? readFileSync(file, 'utf8') : null;
}

/** Null without a service. One for another state folder is another daemon's, and is left alone. */
export function installedService(): ServiceManager | null {
  const manager = platformManager();
  const text = readServiceFile(manager);
  const job = text === null ? null : manager.read(text);
  return job?.sets('HONK_STATE_DIR', stateFolder()) ? manager : null;
}

export async function describeService(): Promise<ServiceFacts | null> {
  const manager = installedService();
  if (!manager) return null;
  const job = manager.read(readServiceFile(manager) ?? '');
  const [pid, lingering] = await Promise.all([manager.pid(), manager.lingers()]);
  const runsThisCopy = job?.beginsWith(launcher()) ?? false;
  return { manager: manager.name, file: manager.file, pid, lingering, runs_this_copy: runsThisCopy };
}
