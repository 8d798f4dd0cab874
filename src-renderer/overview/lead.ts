import { headline as leftoversHeadline } from '../../src-main/contract/leftovers/wording.ts';
import { alarmsIn, type Section } from '../../src-main/contract/monitor/findings.ts';
import type { Snapshot } from '../../src-main/contract/monitor/snapshot.ts';
import { headline } from '../../src-main/contract/terminals/headline.ts';
import type { Usage } from '../../src-main/contract/terminals/usage.ts';

export interface Lead {
  sentence: string;
  /** Terminals are leaking or running out, and the sentence says so. */
  isOfTerminals: boolean;
  /** The alarms that the sentence leaves out. */
  others: string[];
}

/** Overview's one sentence. Trouble with terminals leads, since it stops all work. */
export function leadOf(snapshot: Snapshot, usage: Usage): Lead {
  const { forecast, sections } = snapshot;
  const alarms = alarmsIn(sections);
  // One ssh login is a terminal that Honk cannot see into, and that is no trouble.
  const isOfTerminals = usage.suspected_leaks.length > 0 || usage.pool_level !== 'ok' || forecast !== null;
  if (isOfTerminals) return { sentence: headline(usage, forecast), isOfTerminals, others: alarms };

  const [alarm, ...others] = alarms;
  const worst = worstFirst(sections).at(0);
  const sentence = alarm ?? (worst ? summarise(worst, snapshot) : headline(usage));
  return { sentence, isOfTerminals, others };
}

const URGENCY: Record<Section['health'], number> = { critical: 2, attention: 1, ok: 0, unknown: 0 };

/** The sections that have findings. */
export function worstFirst(sections: Section[]): Section[] {
  const withFindings = sections.filter(({ findings }) => findings.length > 0);
  return withFindings.toSorted((a, b) => URGENCY[b.health] - URGENCY[a.health]);
}

function summarise({ view, waitingLine, findings }: Section, { leftovers }: Snapshot): string {
  if (view === 'leftovers' && leftovers) return leftoversHeadline(leftovers);
  return waitingLine ?? findings[0]?.title ?? '';
}
