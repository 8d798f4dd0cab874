import { groupBy } from './collections.ts';
import type { Attempt, EndIntent, Ending } from './ending.ts';
import type { Finding, ProcessRef, PtyProcess } from './usage.ts';

/** One owner, or all of a program's orphans that share an action. */
export interface FindingGroup {
  key: string;
  lead: Finding;
  members: Finding[];
  ptyCount: number;
}

export function groupFindings(findings: Finding[]): FindingGroup[] {
  return [...groupBy(findings, (finding) => finding.group)].map(([key, members]) => ({
    key,
    lead: members[0],
    members,
    ptyCount: members.length > 1 ? new Set(members.flatMap(({ ptys }) => ptys)).size : members[0].pty_count,
  }));
}

export function refsOf(processes: ProcessRef[]): ProcessRef[] {
  return processes.map(({ pid, start_id }) => ({ pid, start_id }));
}

/** "Clean all", or null when nothing qualifies. */
export function cleanAllIntent(findings: Finding[]): EndIntent | null {
  const targets = refsOf(findings.filter(({ action }) => action === 'clean'));
  return targets.length > 0 ? { mode: 'clean', targets } : null;
}

/** What was shown as safe stays bound to being safe, so an agent that wakes up meanwhile is spared. */
export function intentFor(processes: PtyProcess[]): EndIntent {
  return {
    mode: processes.every(({ action }) => action === 'clean') ? 'clean' : 'named',
    targets: refsOf(processes),
  };
}

export function processKey({ pid, start_id: startId }: ProcessRef): string {
  return `${pid}:${startId}`;
}

/** What alerts and snoozes know a finding by. An orphan's group changes with its action; this does not. */
export function findingKey(finding: Finding): string {
  return `finding:${finding.kind === 'orphan' ? finding.name : processKey(finding)}`;
}

export function isSameProcess(one: ProcessRef, other: ProcessRef | null): boolean {
  return one.pid === other?.pid && one.start_id === other.start_id;
}

/** Force is offered only for those that outlived a polite signal. */
export function forceCandidates({ killed }: Ending): Attempt[] {
  return killed.filter(({ outcome, signal }) => outcome === 'survived' && signal !== 'SIGKILL');
}
