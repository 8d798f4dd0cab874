import type { Offer } from '../terminals/usage.ts';
import { plural } from '../text/quantities.ts';

const VERBS: Record<string, string> = { release: 'Release', restart: 'Restart', end: 'End' };

/** As on a button: "Free 412 terminals". */
export function labelOffer({ kind, frees, available }: Offer): string {
  return kind === 'release' && available ? `Free ${plural(frees, 'terminal')}` : `${VERBS[kind] ?? kind}…`;
}

/** What the gentlest available remedy would do unless that is to end it, and why no gentler one would. */
export function describeOffers(offers: Offer[]): string[] {
  const position = offers.findIndex(({ available }) => available);
  const first = offers[position];
  if (!first) return [];
  const gentler = offers.slice(0, position).map(describeUnavailable);
  const ptys = plural(first.frees, 'PTY');
  if (first.kind === 'restart') return [...gentler, `Restarting it frees ${ptys}.`];
  if (first.kind !== 'release') return gentler;
  const route = first.why_no_debugger ? ` That takes Node’s inspector, since ${first.why_no_debugger}.` : '';
  return [`Honk can take back up to ${ptys} while it keeps running.${route}`];
}

function describeUnavailable({ kind, reason }: Offer): string {
  return `Honk cannot ${kind} it, since ${reason}.`;
}
