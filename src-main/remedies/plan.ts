import type { EndMode, Plan, Skipped, Target } from '../contract/remedies/ending.ts';
import { displayText } from '../contract/text/display-text.ts';
import type { Assessment } from '../leaks/assessment.ts';
import { consequencesOfEnding, type Consequences } from '../leaks/consequences.ts';
import { describeSessions, nameAndCommand } from '../leaks/usage.ts';
import { readInvocation } from '../processes/invocation.ts';
import type { ObservedProcess } from '../processes/observation.ts';

const LOWEST_UNATTENDED_PID = 1000;

export interface EndRequest {
  mode: EndMode | 'unattended';
  whileHung?: boolean;
  /** Without `start_id`, whatever has that PID now. */
  targets: { pid: number; start_id?: string }[];
}

/** The plan of a plain `clean`: every finding is either a target or skipped with its reason. */
export function planClean(assessment: Assessment): Plan {
  return planEnding(assessment, { mode: 'clean', targets: [...assessment.findings.keys()] });
}

export function planEnding(assessment: Assessment, { mode, targets, whileHung }: EndRequest): Plan {
  const chosen = new Set<ObservedProcess>();
  const skipped: Skipped[] = [];
  for (const { pid, start_id: startId } of new Map(targets.map((each) => [each.pid, each])).values()) {
    const subject = assessment.ledger.tree.get(pid);
    if (!subject) {
      skipped.push({ pid, command: '', reason: 'it is not running' });
    } else if (startId !== undefined && startId !== subject.startId) {
      skipped.push({ pid, command: '', reason: 'it has exited, and another process has its PID' });
    } else {
      const refusal = refuse(assessment, subject, mode);
      if (refusal) skipped.push(refusal);
      else chosen.add(subject);
    }
  }

  const together = (): Consequences => consequencesOfEnding(assessment.ledger, [...chosen]);
  // Targets that are each harmless can, between them, hold the last master of someone's job.
  for (const subject of mode === 'clean' || mode === 'unattended' ? [...chosen].reverse() : []) {
    const objection = assessment.spareBystanders(together());
    if (!objection) break;
    chosen.delete(subject);
    skipped.push({
      pid: subject.pid,
      command: nameAndCommand(assessment, subject).command,
      reason: `with the others, ${objection.why}`,
    });
  }

  const consequences = together();
  return {
    targets: [...chosen]
      .map((subject) => describeTarget(assessment, subject, mode))
      .map((target) => (whileHung ? { ...target, reason: 'is not responding' } : target))
      .sort((a, b) => b.pty_count - a.pty_count),
    skipped,
    frees: consequences.freed.size,
    ends: describeSessions(assessment, consequences),
  };
}

function refuse(assessment: Assessment, subject: ObservedProcess, mode: EndRequest['mode']): Skipped | null {
  const { action, why } = assessment.verdict(subject);
  const refusal = {
    pid: subject.pid,
    command: nameAndCommand(assessment, subject).command,
    reason: displayText(why),
  };
  if (action === 'never') return refusal;
  if (action === 'manual' && (mode === 'clean' || mode === 'unattended')) {
    return { ...refusal, run: ['honk', 'watchdog', 'pty', 'clean', '--pid', String(subject.pid)] };
  }
  if (mode === 'unattended' && !mayEndUnattended(subject, assessment.context.self.uid)) {
    return { ...refusal, reason: 'other users’ processes and low PIDs are never ended unattended' };
  }
  return null;
}

function describeTarget(assessment: Assessment, subject: ObservedProcess, mode: EndRequest['mode']): Target {
  // An interactive shell ignores SIGTERM.
  const politeSignal = readInvocation(subject).interactiveShell ? 'SIGHUP' : 'SIGTERM';
  return {
    pid: subject.pid,
    start_id: subject.startId,
    ...nameAndCommand(assessment, subject),
    pty_count: assessment.ledger.ptysOf(subject).length,
    reason: assessment.findings.get(subject)?.reason ?? 'was chosen by the user',
    signal: mode === 'force' ? 'SIGKILL' : politeSignal,
  };
}

export function mayEndUnattended(
  { pid, uid }: { pid: number; uid: number },
  ownUid: number | undefined,
): boolean {
  return uid === ownUid && pid >= LOWEST_UNATTENDED_PID;
}
