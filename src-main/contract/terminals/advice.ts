// What to do when all is not well, and no finding says why.
import { hiddenPtys } from './pool.ts';
import type { Usage } from './usage.ts';

type Facts = Omit<Usage, 'advice'>;

/** Empty when there is none. It names no command, so it suits the dashboard and a notification. */
export function generalAdvice(usage: Facts): string {
  if (usage.suspected_leaks.length > 0) return '';
  const shortage = usage.pool_level === 'ok' ? [] : [adviceOnShortage(usage)];
  return [...adviceOnBlindSpots(usage), ...shortage].join(' ');
}

export function adviceOnBlindSpots(usage: Facts): string[] {
  const advice: string[] = [];
  if (usage.masterless_ptys > 0) {
    advice.push(
      'A terminal’s other end may be closed, or held by a process that Honk may not read, such as sshd or sudo.',
      'macOS does not say which, so Honk ends what runs in it only if you choose that.',
    );
  }
  if (hiddenPtys(usage) > usage.masterless_ptys) {
    advice.push(
      'The holder may be another user’s process, such as sshd, or outside a sandbox that Honk runs in.',
    );
  }
  return advice;
}

export function adviceOnShortage({ programs: [largest] }: Facts): string {
  const most = largest ? `; ${largest.name} has ${largest.pty_count}` : '';
  return `Close the terminals that you no longer need${most}.`;
}
