import { errorMessage } from '../../../contract/text/display-text.ts';
import { plural } from '../../../contract/text/quantities.ts';
import { DarwinProbe } from '../../../core/processes/probes/helper.ts';
import { scanApps } from '../../../features/hung/follow.ts';
import { findHelper } from '../../../system/helper.ts';
import { LEAKED_PTYS } from '../leak.ts';
import { Lack } from '../step.ts';
import { withLeaker } from '../trial.ts';

export function requireHelperOnMac(): void {
  if (process.platform !== 'darwin') return;
  try {
    findHelper();
  } catch (error) {
    throw new Lack(errorMessage(error));
  }
}

/** The other steps would pass on lsof, which takes over whenever the helper fails. */
export async function askHelper(folder: string): Promise<string> {
  if (process.platform !== 'darwin') throw new Lack('Honk has a helper only on macOS');
  requireHelperOnMac();
  return withLeaker(folder, async ({ subject }) => {
    const { processes } = await new DarwinProbe().observeWithHelper();
    const descriptors = processes.find(({ pid }) => pid === subject.pid)?.descriptors ?? [];
    const masters = descriptors.filter(({ end }) => end === 'master').length;
    if (masters !== LEAKED_PTYS) {
      throw new Error(`it saw ${masters} of the test program’s ${LEAKED_PTYS} terminals`);
    }

    const { coverage, coverage_detail: why, apps } = await scanApps();
    const seen = `it saw the test program’s ${masters} terminals`;
    if (coverage === 'none') throw new Lack(`${seen}, but cannot ask about hung apps: ${why}`);
    return `${seen}, and reported on ${plural(apps.length, 'app')}`;
  });
}
