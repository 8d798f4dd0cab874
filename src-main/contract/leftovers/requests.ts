import type { CleanAll } from '../monitor/findings.ts';
import type { RemedyRequest } from '../remedies/plan.ts';
import { asShown } from '../remedies/requests.ts';
import { plural } from '../text/quantities.ts';
import type { Leftover } from './leftovers.ts';

export const END_LEFTOVERS = 'end leftovers';

/** Only those that are proved to be of no use. */
export const CLEAN_LEFTOVERS: RemedyRequest = { remedy: END_LEFTOVERS, mode: 'clean' };

/** What was shown as safe stays bound to being safe, so a server that has gained a client meanwhile is spared. */
export function requestToEnd(leftovers: Leftover[]): RemedyRequest {
  const allClean = leftovers.every(({ action }) => action === 'clean');
  return { remedy: END_LEFTOVERS, mode: allClean ? 'clean' : 'named', targets: leftovers.map(asShown) };
}

/** Undefined when none is safe to end. */
export function cleanAllOf(leftovers: Leftover[]): CleanAll | undefined {
  const safe = leftovers.filter(({ action }) => action === 'clean').length;
  if (safe === 0) return undefined;
  return { request: CLEAN_LEFTOVERS, effect: `end ${plural(safe, 'safe leftover')}` };
}
