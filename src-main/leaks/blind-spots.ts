import type { Usage } from '../contract/leaks/usage.ts';
import { hidesPtys, type ObservedProcess } from '../processes/observation.ts';
import { nameOf } from './describe.ts';
import type { Survey } from './survey.ts';

type BlindSpots = Pick<Usage, 'masterless_ptys' | 'masterless_holders' | 'unread_processes'>;

/** What Honk can say of the PTYs that it cannot judge. */
export function findBlindSpots(survey: Survey): BlindSpots {
  const { ptys, tree } = survey.ledger;
  const masterless = ptys.filter(
    ({ master, slaveHolders }) => master === 'unseen' && slaveHolders.length > 0,
  );
  const counts = new Map<ObservedProcess, number>();
  for (const holder of masterless.flatMap(({ slaveHolders }) => slaveHolders)) {
    counts.set(holder, (counts.get(holder) ?? 0) + 1);
  }
  const name = (each: ObservedProcess): { pid: number; name: string } => ({
    pid: each.pid,
    name: nameOf(survey, each),
  });
  return {
    masterless_ptys: masterless.length,
    masterless_holders: [...counts]
      .map(([holder, count]) => ({ ...name(holder), pty_count: count }))
      .sort((a, b) => b.pty_count - a.pty_count || a.pid - b.pid),
    unread_processes: tree.all.filter(hidesPtys).map(name),
  };
}
