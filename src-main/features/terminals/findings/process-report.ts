import type { ProcessReport, StateCounts } from '../../../contract/terminals/usage.ts';
import { displayText } from '../../../contract/text/display-text.ts';
import { SECOND_MS } from '../../../contract/units.ts';
import type { ObservedProcess } from '../../../core/processes/observation.ts';
import { nameAndCommand, nameOf } from '../../../core/processes/scan.ts';
import type { Assessment } from '../assessment/assessment.ts';
import { isLeak, type Pty } from '../ledger/ledger.ts';
import { hostedTaskOn, launchersOf, placeOf } from '../ledger/place.ts';
import { verdictOn } from './judge.ts';
import { hundredths, score } from './score.ts';

/** Enough to reach the terminal or service that started it. */
const MAX_PARENTS = 12;

export function reportProcess(assessment: Assessment, holder: ObservedProcess): ProcessReport {
  const { ledger, label, observation } = assessment;
  const ptys = ledger.ptysOf(holder);
  const owned = countStates(ledger.account(holder).owns);
  const { kind } = label(holder);
  const { total, parts } = score(holder, ptys.length, kind === 'agent');
  const { action, why, isSuspended = false } = verdictOn(assessment, holder);
  return {
    pid: holder.pid,
    start_id: holder.startId,
    ...nameAndCommand(assessment, holder),
    program: kind,
    pty_count: ptys.length,
    ptys: ptys.map(({ path }) => path).sort(byIndex),
    tasks: ptys.flatMap((pty) => hostedTaskOn(assessment, pty) ?? []).map(displayText),
    place: placeOf(assessment, holder),
    part_of: launchersOf(assessment, holder).at(-1)?.pid ?? null,
    owned_count: ledger.account(holder).owns.length,
    leaked_count: ledger.account(holder).owns.filter(isLeak).length,
    kept_count: ptys.filter(({ isKept }) => isKept).length,
    idle_count: owned.idle,
    states: countStates(ptys),
    uid: holder.uid,
    folder: holder.folder && displayText(holder.folder),
    parents: ledger.tree
      .ancestors(holder)
      .slice(0, MAX_PARENTS)
      .map((parent) => ({ pid: parent.pid, name: nameOf(assessment, parent) })),
    started_at: new Date(observation.takenAt - holder.ageSecs * SECOND_MS).toISOString(),
    cpu_percent: hundredths(holder.cpuPercent),
    memory_mb: hundredths(holder.memoryMb),
    score: total,
    score_parts: parts,
    action,
    action_reason: displayText(why),
    is_suspended: isSuspended,
  };
}

export function countStates(ptys: Pty[]): StateCounts {
  const counts: StateCounts = { active: 0, idle: 0, orphaned: 0, leaked: 0 };
  for (const { state } of ptys) if (state) counts[state]++;
  return counts;
}

/** The paths differ only in their number, so the shorter one is the lower. */
function byIndex(one: string, other: string): number {
  if (one.length !== other.length) return one.length - other.length;
  return one < other ? -1 : 1;
}
