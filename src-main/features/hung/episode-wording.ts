import { actorOf, ACTORS } from '../../contract/audit/actors.ts';
import type { AuditEntry } from '../../contract/audit/entry.ts';
import { groupBy } from '../../contract/collections.ts';
import type { HungApp } from '../../contract/hung/hung.ts';
import { isSameProcess } from '../../contract/processes/process.ts';
import { describeDuration } from '../../contract/text/quantities.ts';
import { SECOND_MS } from '../../contract/units.ts';

const DEEDS = {
  SIGCONT: 'resumed it',
  SIGTERM: 'asked it to quit',
  SIGHUP: 'asked it to quit',
  SIGKILL: 'forced it to quit',
};

export function describeHang(name: string, durationMs: number): string {
  return `${name} hung for ${describeDuration(durationMs / SECOND_MS)}`;
}

/** For a hang whose end nobody saw. */
export function describeUnseenHang(name: string, seenForMs: number): string {
  if (seenForMs < SECOND_MS) return `${name} hung for an unknown time`;
  return `${name} hung for at least ${describeDuration(seenForMs / SECOND_MS)}`;
}

/** It goes by intents, since the hang may be over before an outcome is written. */
export function describeEnding(app: HungApp, ending: 'exited' | 'recovered', trail: AuditEntry[]): string {
  const deeds = trail.flatMap((entry) => {
    const { event, signal, time, route, members = [entry] } = entry;
    const isDuringHang = Date.parse(time) >= app.since && members.some((each) => isSameProcess(each, app));
    return event === 'intent' && signal && isDuringHang ? [{ who: actorOf(route), what: DEEDS[signal] }] : [];
  });
  const sentences = [...groupBy(deeds, ({ who }) => who)].map(([who, theirs]) => {
    const distinct = new Set(theirs.map(({ what }) => what));
    return `${ACTORS[who]}, ${[...distinct].join(', then ')}.`;
  });
  if (app.ignoredBy.length > 0) sentences.unshift('You had it ignored.');
  if (deeds.length > 0) sentences.push(`It then ${ending} (PID ${app.pid}).`);
  else sentences.push(`It ${ending} with nothing done through Honk (PID ${app.pid}).`);
  return sentences.join(' ');
}
