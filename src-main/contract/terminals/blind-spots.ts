import { plural } from '../text/quantities.ts';
import { hiddenPtys } from './pool.ts';
import type { Usage } from './usage.ts';

/** What Honk cannot vouch for, as a clause. Null when that is nothing. */
export function describeBlindSpots(usage: Usage): string | null {
  const { masterless_ptys: masterless, masterless_holders: holders, unread_processes: unread } = usage;
  const unheld = hiddenPtys(usage) - masterless;
  const clauses = [
    unread.length > 0 && `Honk cannot read the open files of ${nameFirst(unread)}`,
    masterless > 0 &&
      `Honk finds no other end for ${plural(masterless, 'terminal')} held by ${nameFirst(holders)}`,
    unheld > 0 &&
      `Honk cannot see who holds ${plural(unheld, masterless > 0 ? 'other terminal' : 'terminal')}`,
  ];
  return clauses.filter(Boolean).join('; ') || null;
}

/** Null when every process answered. */
export function describeUnread({ unread_processes: unread }: Pick<Usage, 'unread_processes'>): string | null {
  if (unread.length === 0) return null;
  return `The system gave no answer in time about the open files of ${nameFirst(unread)}, as happens with a dead network mount. A terminal that looks leaked may be in use there, so until it answers Honk ends and releases only what you name.`;
}

export function nameFirst([first, ...others]: Usage['unread_processes']): string {
  const rest = others.length > 0 ? ` and ${plural(others.length, 'more process')}` : '';
  return `${first?.name} (PID ${first?.pid})${rest}`;
}
