import which from 'which';
import { displayText } from '../../contract/text/display-text.ts';
import { SS_PATH } from '../../core/processes/probes/procfs-sockets.ts';
import { createScanner } from '../../core/processes/scanner.ts';
import type { Check } from './release-checks.ts';

export async function checkLeftovers(): Promise<Check> {
  const { tree, label, policy } = await (await createScanner()).scan();
  const { auto_clean: isOn, grace_secs: graceSecs } = policy.settings.leftovers;
  const autoClean = isOn
    ? `Honk ends safe leftovers by itself after ${graceSecs} s`
    : 'Honk ends no leftover by itself';

  const idle = policy.keepList.filter(({ covers }) => !tree.all.some((each) => covers(each, label(each))));
  if (idle.length > 0) {
    const entries = displayText(idle.map(({ text }) => `"${text}"`).join(', '));
    return {
      status: 'warning',
      detail: `${autoClean}; nothing that is running matches ${entries} in leftovers.keep`,
      remedy: 'If it should, use the name or the project that `honk watchdog leftovers show` gives.',
    };
  }
  const lacksSs = process.platform === 'linux' && which.sync('ss', { nothrow: true, path: SS_PATH }) === null;
  if (!lacksSs) return { status: 'ok', detail: autoClean };
  return {
    status: 'warning',
    detail: `${autoClean}; ss is missing, so Honk cannot prove a tool server stranded, and may miss a leftover`,
    remedy: 'Install iproute2.',
  };
}
