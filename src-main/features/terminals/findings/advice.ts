import { groupBy } from '../../../contract/collections.ts';
import { adviceOnBlindSpots, adviceOnShortage } from '../../../contract/terminals/advice.ts';
import type { Usage } from '../../../contract/terminals/usage.ts';
import { plural } from '../../../contract/text/quantities.ts';
import type { ObservedProcess } from '../../../core/processes/observation.ts';
import type { Program } from '../../../core/processes/programs.ts';
import { nameOf, type Scan } from '../../../core/processes/scan.ts';
import type { Assessment } from '../assessment/assessment.ts';
import { isMereHeir } from '../ledger/inheritance.ts';
import { higherLimit } from '../limit/higher-limit.ts';
import type { Leak } from './leak.ts';

/** The advice has to stay one readable sentence. */
const MAX_NAMED_HELPERS = 3;

export function adviceFor(
  { kind, program: groupProgram }: Pick<Leak, 'kind' | 'program'>,
  { kind: program, name }: Pick<Program, 'kind' | 'name'>,
  canBeReleased = false,
): string {
  switch (kind) {
    case 'leak':
      if (program === 'agent' && canBeReleased) return `It may leak again: look for an update to ${name}.`;
      if (program === 'agent') return `Restart ${name} when it reaches a pause, and look for an update.`;
      if (groupProgram !== undefined) {
        return 'End any that you no longer need, and look for an update to what starts them.';
      }
      if (program === 'host') {
        return `Close the tabs that you no longer need, and restart ${name} if that frees none.`;
      }
      return `Restart ${name}. If an agent started it, it may only have inherited these terminals.`;
    case 'idle_shells':
      return `Close ${name}’s background shells, or restart it.`;
    case 'stale':
      return `Quit the programs that ${name} left waiting. PAGER=cat keeps pagers from piling up.`;
    case 'orphan':
      return 'The program that opened these terminals has closed them, or is gone. End what you did not mean to keep.';
  }
}

/** For a finding whose cause is another process than its owner. Null for the rest. */
export function adviceOnOthers(assessment: Assessment, owner: ObservedProcess, finding: Leak): string | null {
  if (finding.helpers) return adviceOnHelpers(assessment, finding.helpers);
  if (finding.kind !== 'leak' || !isMereHeir(assessment.ledger, owner)) return null;
  const opener = assessment.ledger.account(owner).terminal?.owner;
  const source = opener && opener !== owner ? nameOf(assessment, opener) : 'the program that started it';
  return `It only inherited them, from tabs that have closed since. Look for an update to ${source}.`;
}

/** Ending the owner frees nothing while they hold the slaves, so the advice is about them. */
function adviceOnHelpers(scan: Scan, helpers: ObservedProcess[]): string {
  const programs = [...groupBy(helpers, (each) => nameOf(scan, each))];
  const commonest = programs.toSorted(([, a], [, b]) => b.length - a.length).slice(0, MAX_NAMED_HELPERS);
  const named = commonest.map(
    ([name, group]) => `${plural(group.length, `${name} process`)} (such as PID ${group[0].pid})`,
  );
  const others = programs.length > commonest.length ? ', and others' : '';
  return `They are kept open by ${named.join(', ')}${others}. End any that you no longer need, and next time start them with > /dev/null 2>&1.`;
}

/** For whoever ran a command, who may be an agent in a sandbox, and can run another. */
export function adviceWithoutFinding(usage: Omit<Usage, 'advice'>): string | null {
  if (usage.suspected_leaks.length > 0) return null;
  const advice = adviceOnBlindSpots(usage);
  if (usage.unseen_ptys > usage.threshold) {
    advice.push('If an agent ran this, run it again in a terminal of your own.');
  }
  if (usage.pool_level !== 'ok') advice.push(adviceOnShortage(usage), `${howToRaiseLimit(usage)}.`);
  return advice.join(' ') || null;
}

export function howToRaiseLimit(
  usage: Pick<Usage, 'pool' | 'pool_limit'>,
  platform: NodeJS.Platform = process.platform,
): string {
  const higher = higherLimit(usage, platform);
  if (typeof higher !== 'number') return higher.obstacle;
  return `Raise the limit to ${higher} with: honk watchdog pty limit --raise`;
}
