import { nameFirst } from '../../../contract/terminals/headline.ts';
import type { Usage } from '../../../contract/terminals/usage.ts';
import type { ObservedProcess } from '../../../core/processes/observation.ts';
import { nameOf } from '../../../core/processes/scan.ts';
import type { Assessment } from '../assessment/assessment.ts';

type BlindSpots = Pick<Usage, 'masterless_ptys' | 'masterless_holders' | 'unread_processes'>;

/** What Honk can say of the PTYs that it cannot judge. */
export function findBlindSpots(assessment: Assessment): BlindSpots {
  const { ptys, unread } = assessment.ledger;
  const masterless = ptys.filter(
    ({ master, slaveHolders }) => master === 'unseen' && slaveHolders.length > 0,
  );
  const counts = new Map<ObservedProcess, number>();
  for (const holder of masterless.flatMap(({ slaveHolders }) => slaveHolders)) {
    counts.set(holder, (counts.get(holder) ?? 0) + 1);
  }
  const name = (each: ObservedProcess): { pid: number; name: string } => ({
    pid: each.pid,
    name: nameOf(assessment, each),
  });
  return {
    masterless_ptys: masterless.length,
    masterless_holders: [...counts]
      .map(([holder, count]) => ({ ...name(holder), pty_count: count }))
      .sort((a, b) => b.pty_count - a.pty_count || a.pid - b.pid),
    unread_processes: unread.map(name),
  };
}

/** What went unread that bears on acting on this process, as a clause. Null when that is nothing. */
export function doubtAbout(assessment: Assessment, subject: ObservedProcess): string | null {
  if (subject.hasStalled) return 'the system did not tell all about it, as happens with a dead network mount';
  const { unread } = assessment.ledger;
  if (unread.length === 0 || assessment.ledger.heldBy(subject).length === 0) return null;
  const named = nameFirst(unread.map((each) => ({ pid: each.pid, name: nameOf(assessment, each) })));
  return `Honk could not read the open files of ${named}, which may be using one of its terminals`;
}
