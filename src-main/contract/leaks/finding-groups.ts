import { groupBy } from '../collections.ts';
import { processKey } from '../processes/process-ref.ts';
import type { FindingReport } from './usage.ts';

/** One owner, or all of a program's orphans that share an action. */
export interface FindingGroup {
  key: string;
  lead: FindingReport;
  members: FindingReport[];
  ptyCount: number;
}

export function groupFindings(findings: FindingReport[]): FindingGroup[] {
  return [...groupBy(findings, (finding) => finding.group)].map(([key, members]) => ({
    key,
    lead: members[0],
    members,
    ptyCount: members.length > 1 ? new Set(members.flatMap(({ ptys }) => ptys)).size : members[0].pty_count,
  }));
}

/** What alerts and snoozes know a finding by. An orphan's group changes with its action; this does not. */
export function findingKey(finding: FindingReport): string {
  return `finding:${finding.kind === 'orphan' ? finding.name : processKey(finding)}`;
}
