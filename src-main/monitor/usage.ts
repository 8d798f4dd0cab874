import { groupBy, sum } from '../contract/collections.ts';
import type { FindingReport, ProgramTotal, Usage } from '../contract/leaks/usage.ts';
import { displayText } from '../contract/text/display-text.ts';
import { adviceFor } from '../leaks/advice.ts';
import type { Assessment } from '../leaks/assessment.ts';
import { describeSessions } from '../leaks/describe.ts';
import { countStates, reportProcess } from '../leaks/process-report.ts';
import type { ObservedProcess } from '../processes/observation.ts';

/** Turns an assessment into the report that people and programs see. */
export function describeUsage(assessment: Assessment): Usage {
  const { ledger, observation, policy } = assessment;
  const { threshold } = policy.settings.pty;
  const ownPool = ledger.ptys.filter(({ inOwnPool }) => inOwnPool);
  const holders = ledger.tree.all.filter((each) => ledger.ptysOf(each).length > 0);
  const rows = new Map(holders.map((holder) => [holder, reportProcess(assessment, holder)]));
  const processes = [...rows.values()].sort((a, b) => b.pty_count - a.pty_count || a.pid - b.pid);

  const findings = [...rows].flatMap(([holder, row]): FindingReport[] => {
    const finding = assessment.findings.get(holder);
    if (!finding) return [];
    const { kind, reason, group, consequences } = finding;
    const ends = describeSessions(assessment, consequences);
    return [
      {
        ...row,
        kind,
        reason,
        advice: adviceFor(kind, { kind: row.program, name: row.name }),
        frees: consequences.freed.size,
        ends,
        group: displayText(group),
      },
    ];
  });

  return {
    total_ptys: ownPool.length,
    process_count: processes.length,
    pool: observation.pool,
    unattributed_ptys: ownPool.filter(({ state }) => state === null).length,
    states: countStates(ownPool),
    threshold,
    programs: totalByProgram(assessment, holders),
    processes,
    heavy_users: processes.filter((row) => row.pty_count > threshold),
    suspected_leaks: findings.sort((a, b) => b.score - a.score || a.pid - b.pid),
    warnings: policy.problem ? [`${policy.problem}. Nothing will be ended until this is fixed.`] : [],
  };
}

function totalByProgram({ ledger, label }: Assessment, holders: ObservedProcess[]): ProgramTotal[] {
  const owners = holders.filter((holder) => ledger.account(holder).owns.length > 0);
  return [...groupBy(owners, (owner) => label(owner).name)]
    .map(([name, group]) => ({
      name: displayText(name),
      program: label(group[0]).kind,
      process_count: group.length,
      pty_count: sum(group, (owner) => ledger.account(owner).owns.length),
      leaked_count: sum(group, (owner) => countStates(ledger.account(owner).owns).leaked),
    }))
    .sort((a, b) => b.pty_count - a.pty_count);
}
