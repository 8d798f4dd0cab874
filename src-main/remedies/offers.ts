import type { Offer } from '../contract/leaks/usage.ts';
import { displayText } from '../contract/text/display-text.ts';
import type { Assessment } from '../leaks/assessment.ts';
import type { ObservedProcess } from '../processes/observation.ts';
import { REMEDIES } from './catalog.ts';

/** What each remedy would do for one group of findings, if a person asked for it. */
export function offersFor(assessment: Assessment, members: ObservedProcess[]): Offer[] {
  const protection = members.map((each) => assessment.verdict(each)).find(({ action }) => action === 'never');
  return REMEDIES.map((remedy) => {
    const { kind } = remedy;
    if (protection) return { kind, frees: 0, available: false, reason: displayText(protection.why) };

    const { steps, refusals, consequences } = remedy.consider(assessment, members, {
      remedy: kind,
      mode: 'named',
    });
    const available = steps.size > 0;
    const [refusal] = refusals.values();
    const reason = available || !refusal ? null : displayText(refusal.reason);
    return { kind, frees: consequences.freed.size, available, reason };
  });
}
