import { groupBy } from '../../../contract/collections.ts';
import { displayText } from '../../../contract/text/display-text.ts';
import { plural } from '../../../contract/text/quantities.ts';
import type { ObservedProcess } from '../../../core/processes/observation.ts';
import type { Labeller } from '../../../core/processes/programs.ts';
import { holdersOf, isLeak, type Ledger } from '../ledger/ledger.ts';
import type { Leak } from './leak.ts';

/** The reason has to stay one readable sentence. */
const MAX_NAMED_HOLDERS = 3;

interface Search {
  ledger: Ledger;
  label: Labeller;
  /** Those with a finding of their own are in no group. */
  findings: ReadonlyMap<ObservedProcess, Leak>;
  limit: number;
}

/** Finds programs whose processes leak only a little each, such as a prompt helper left by every closed tab. */
export function findGroupLeaks(search: Search): Map<ObservedProcess, Leak> {
  const { ledger, label, findings, limit } = search;
  const leaked = ledger.ptys.flatMap((pty) =>
    isLeak(pty) && pty.owner && !findings.has(pty.owner) ? [{ pty, owner: pty.owner }] : [],
  );
  const groups = [...groupBy(leaked, ({ owner }) => label(owner).name)].filter(
    ([, held]) => held.length > limit,
  );
  const everyMember = new Set(groups.flatMap(([, held]) => held.map(({ owner }) => owner)));

  const entries = new Map<ObservedProcess, Leak>();
  for (const [program, held] of groups) {
    const members = new Set(held.map(({ owner }) => owner));
    const holders = new Set(held.flatMap(({ pty }) => holdersOf(pty)));
    const others = [...holders].filter((holder) => !members.has(holder));
    const isHeir = (holder: ObservedProcess): boolean =>
      !findings.has(holder) &&
      !everyMember.has(holder) &&
      ledger.tree.ancestors(holder).some((ancestor) => members.has(ancestor));

    const group = `${members.size} ${displayText(program)} processes`;
    const leak = `${group} that together hold ${plural(held.length, 'terminal')} that nothing uses`;
    const unrelated = others.filter((holder) => !isHeir(holder));
    const strangers = describeStrangers(unrelated, label);
    const heirs = others.filter(isHeir);
    const shared = heirs.length > 0 ? `, shared with ${plural(heirs.length, 'process')} under them` : '';
    const entry = (reason: string): Leak => ({ kind: 'leak', reason: reason + strangers, program });
    for (const member of members) entries.set(member, entry(`is one of ${leak}${shared}`));
    for (const heir of heirs) entries.set(heir, entry(`shares the leak of ${leak}`));
  }
  return entries;
}

function describeStrangers(strangers: ObservedProcess[], label: Labeller): string {
  if (strangers.length === 0) return '';
  const names = strangers
    .slice(0, MAX_NAMED_HOLDERS)
    .map((each) => `${displayText(label(each).name)} (PID ${each.pid})`);
  const unnamed = strangers.length - names.length;
  const rest = unnamed > 0 ? ` and ${unnamed} more` : '';
  return `; some are also held by ${names.join(', ')}${rest}`;
}
