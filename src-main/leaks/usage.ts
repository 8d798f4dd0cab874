import { groupBy, sum } from '../contract/collections.ts';
import type {
  Finding,
  ProgramTotal,
  PtyProcess,
  Session,
  StateCounts,
  Usage,
} from '../contract/leaks/usage.ts';
import { displayCommand, displayText } from '../contract/text/display-text.ts';
import type { ObservedProcess } from '../processes/observation.ts';
import type { Program } from '../processes/programs.ts';
import { rememberBy } from '../system/remember.ts';
import { adviceFor } from './advice.ts';
import type { Assessment } from './assessment.ts';
import type { Consequences } from './consequences.ts';
import type { Pty } from './ledger.ts';
import { hundredths, score } from './score.ts';

const MAX_PARENTS = 12;

const commandOf = rememberBy((argv: string[]) => argv, displayCommand);
const nameOf = rememberBy(
  (program: Program) => program,
  ({ name }) => displayText(name),
);

/** Turns an assessment into the report that people and programs see. */
export function describeUsage(assessment: Assessment): Usage {
  const { ledger, observation, context } = assessment;
  const { threshold } = context.settings.pty;
  const ownPool = ledger.ptys.filter(({ inOwnPool }) => inOwnPool);
  const holders = ledger.tree.all.filter((each) => ledger.ptysOf(each).length > 0);
  const rows = new Map(holders.map((holder) => [holder, describeProcess(assessment, holder)]));
  const processes = [...rows.values()].sort((a, b) => b.pty_count - a.pty_count || a.pid - b.pid);

  const findings = [...rows].flatMap(([holder, row]): Finding[] => {
    const judgement = assessment.findings.get(holder);
    if (!judgement) return [];
    const { kind, reason, group, consequences } = judgement;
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
    warnings: context.problem ? [`${context.problem}. Nothing will be ended until this is fixed.`] : [],
  };
}

export function nameAndCommand(
  { label }: Assessment,
  subject: ObservedProcess,
): { name: string; command: string } {
  const name = nameOf(label(subject));
  return { name, command: commandOf(subject.argv) || name };
}

export function describeSessions(assessment: Assessment, { hungUp }: Consequences): Session[] {
  return [...hungUp].map(([user, pty]) => ({
    pid: user.pid,
    ...nameAndCommand(assessment, user),
    pty: pty.path,
  }));
}

function describeProcess(assessment: Assessment, holder: ObservedProcess): PtyProcess {
  const { ledger, label, observation } = assessment;
  const ptys = ledger.ptysOf(holder);
  const owned = countStates(ledger.account(holder).owns);
  const { kind } = label(holder);
  const { total, parts } = score(holder, ptys.length, kind === 'agent');
  const { action, why } = assessment.verdict(holder);
  return {
    pid: holder.pid,
    start_id: holder.startId,
    ...nameAndCommand(assessment, holder),
    program: kind,
    pty_count: ptys.length,
    ptys: ptys.map(({ path }) => path).sort((a, b) => a.length - b.length || (a < b ? -1 : 1)),
    tasks: assessment.tasksOf(holder).map(displayText),
    owned_count: ledger.account(holder).owns.length,
    leaked_count: owned.leaked,
    idle_count: owned.idle,
    states: countStates(ptys),
    uid: holder.uid,
    folder: holder.folder && displayText(holder.folder),
    parents: ledger.tree
      .ancestors(holder)
      .slice(0, MAX_PARENTS)
      .map((parent) => ({ pid: parent.pid, name: nameOf(label(parent)) })),
    started_at: new Date(observation.takenAt - holder.ageSecs * 1000).toISOString(),
    cpu_percent: hundredths(holder.cpuPercent),
    memory_mb: hundredths(holder.memoryMb),
    score: total,
    score_parts: parts,
    action,
    action_reason: displayText(why),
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

function countStates(ptys: Pty[]): StateCounts {
  const counts: StateCounts = { active: 0, idle: 0, orphaned: 0, leaked: 0 };
  for (const { state } of ptys) if (state) counts[state]++;
  return counts;
}
