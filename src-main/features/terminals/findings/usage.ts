import { groupBy, sum } from '../../../contract/collections.ts';
import { gentlestOffer } from '../../../contract/remedies/requests.ts';
import { describeUnread } from '../../../contract/terminals/headline.ts';
import { poolLevel, usablePool } from '../../../contract/terminals/pool.ts';
import type { FindingReport, ProcessReport, ProgramTotal, Usage } from '../../../contract/terminals/usage.ts';
import { displayText } from '../../../contract/text/display-text.ts';
import type { Depth, ObservedProcess } from '../../../core/processes/observation.ts';
import type { Scanner } from '../../../core/processes/scanner.ts';
import type { Assessment } from '../assessment/assessment.ts';
import { assess } from '../assessment/closer-look.ts';
import { findBlindSpots } from '../ledger/blind-spots.ts';
import { isLeak } from '../ledger/ledger.ts';
import { higherLimit } from '../limit/higher-limit.ts';
import { describeSessions } from '../remedies/ended-sessions.ts';
import { offersFor } from '../remedies/offers.ts';
import { howToResume } from '../remedies/resume.ts';
import { adviceFor, adviceOnOthers, adviceWithoutFinding } from './advice.ts';
import { judgedLeaks } from './judge.ts';
import { countStates, reportProcess } from './process-report.ts';

/** Turns an assessment into the report that people and programs see. */
export function describeUsage(assessment: Assessment): Usage {
  const { ledger, observation, policy } = assessment;
  const { pty, alerts } = policy.settings;
  const ownPool = ledger.ptys.filter(({ inOwnPool }) => inOwnPool);
  const holders = ledger.tree.all.filter((each) => ledger.ptysOf(each).length > 0);
  const rows = new Map(holders.map((holder) => [holder, reportProcess(assessment, holder)]));
  const processes = [...rows.values()].sort((a, b) => b.pty_count - a.pty_count || a.pid - b.pid);
  const limit = { pool: observation.pool, pool_withheld: observation.withheldPtys ?? 0 };
  const poolLimit = observation.poolLimit ?? 'system';
  const higher = higherLimit({ pool: observation.pool, pool_limit: poolLimit }, process.platform);
  const blindSpots = findBlindSpots(assessment);
  const brokenSettings =
    policy.problem && `${policy.problem}. Honk frees and ends nothing until this is fixed.`;

  const usage = {
    total_ptys: ownPool.length,
    process_count: processes.length,
    ...limit,
    pool_limit: poolLimit,
    higher_limit: typeof higher === 'number' ? higher : null,
    pool_level: poolLevel(usablePool(limit), alerts),
    unattributed_ptys: ownPool.filter(({ state }) => state === null).length,
    ...blindSpots,
    unseen_ptys: observation.unseenPtys ?? 0,
    states: countStates(ownPool),
    kept_ptys: ownPool.filter(({ isKept }) => isKept).length,
    threshold: pty.threshold,
    programs: totalByProgram(assessment, holders),
    processes,
    heavy_users: processes.filter((row) => row.pty_count > pty.threshold),
    suspected_leaks: reportFindings(assessment, rows).sort((a, b) => b.score - a.score || a.pid - b.pid),
    warnings: [brokenSettings || [], describeUnread(blindSpots) ?? []].flat(),
  };
  return { ...usage, advice: adviceWithoutFinding(usage) };
}

function reportFindings(assessment: Assessment, rows: Map<ObservedProcess, ProcessReport>): FindingReport[] {
  const groups = groupBy(judgedLeaks(assessment), ([, { group }]) => group);
  return [...groups].flatMap(([group, entries]) => {
    const [[, { consequences }]] = entries;
    const members = entries.map(([subject]) => subject);
    const shared = {
      frees: consequences.freed.size,
      ends: describeSessions(assessment, consequences),
      group: displayText(group),
      remedies: offersFor(assessment, members),
    };
    const canBeReleased = gentlestOffer(shared)?.kind === 'release';
    return entries.map(([subject, finding]) => {
      // A process that merely shares a group's leak neither owns nor uses a PTY, and so has no row.
      const row = rows.get(subject) ?? reportProcess(assessment, subject);
      const advice =
        adviceOnOthers(assessment, subject, finding) ??
        adviceFor(finding, { kind: row.program, name: row.name }, canBeReleased);
      const resume = howToResume(assessment, subject);
      const { kind, reason } = finding;
      return { ...row, kind, reason, advice, ...shared, ...(resume && { resume }) };
    });
  });
}

function totalByProgram({ ledger, label }: Assessment, holders: ObservedProcess[]): ProgramTotal[] {
  const owners = holders.filter((holder) => ledger.account(holder).owns.length > 0);
  return [...groupBy(owners, (owner) => label(owner).name)]
    .map(([name, group]) => ({
      name: displayText(name),
      program: label(group[0]).kind,
      process_count: group.length,
      pty_count: sum(group, (owner) => ledger.account(owner).owns.length),
      leaked_count: sum(group, (owner) => ledger.account(owner).owns.filter(isLeak).length),
    }))
    .sort((a, b) => b.pty_count - a.pty_count);
}

export async function readUsage(scanner: Scanner, depth?: Depth): Promise<Usage> {
  const scan = await scanner.scan(depth);
  return describeUsage(await assess(scan));
}
