import { groupBy } from '../collections.ts';
import type { FindingReport } from './usage.ts';

/** Findings that are shown and ended together: one owner, a program's orphans, or the entries of a group leak. */
export interface FindingGroup {
  key: string;
  lead: FindingReport;
  members: FindingReport[];
  ptyCount: number;
}

export function groupFindings(findings: FindingReport[]): FindingGroup[] {
  return [...groupBy(findings, (finding) => finding.group)].map(([key, members]) => ({
    key,
    // The score can put first a process that merely shares a leak.
    lead: members.find(({ pty_count: count }) => count > 0) ?? members[0],
    members,
    ptyCount: members.length > 1 ? new Set(members.flatMap(({ ptys }) => ptys)).size : members[0].pty_count,
  }));
}

/** What alerts and snoozes know a finding by. An orphan's group changes with its action; this does not. */
export function findingKey(finding: FindingReport): string {
  return `finding:${finding.kind === 'orphan' ? finding.name : finding.group}`;
}

/** How many findings its `frees` and `ends` are of. */
export function groupSize(findings: FindingReport[], finding: FindingReport | undefined): number {
  return findings.filter(({ group }) => group === finding?.group).length;
}
