import { findingKey } from '../../contract/leaks/finding-groups.ts';
import type { FindingReport } from '../../contract/leaks/usage.ts';
import { EVERYTHING } from '../../contract/monitor/snapshot.ts';
import { describeClock } from '../../contract/text/moments.ts';
import { plural } from '../../contract/text/quantities.ts';
import { createScanner } from '../../leaks/scanner.ts';
import { letMonitorsComeBack } from '../../monitor/control.ts';
import { usage } from '../../operations/usage.ts';
import { CommandError, EXIT, ptyStep, type CommandResult } from '../command-result.ts';
import { setSnooze, type SnoozeChange } from '../set-snooze.ts';

export async function pause(): Promise<CommandResult> {
  await letMonitorsComeBack();
  const change = await setSnooze(EVERYTHING, true);
  const summary = `Paused${untilWhen(change)}: no alerts, no auto-release and no auto-kill.`;
  const meanwhile = change.monitor
    ? 'Scans go on.'
    : 'Nothing is watching now; it holds for a monitor that starts.';
  return {
    code: 'paused',
    summary: `${summary} ${meanwhile}`,
    changed: true,
    facts: { paused: true, ...factsOf(change) },
    next: [{ run: ['honk', 'watchdog', 'resume'], summary: 'End it sooner' }],
  };
}

export async function resume(): Promise<CommandResult> {
  await letMonitorsComeBack();
  const change = await setSnooze(EVERYTHING, false);
  const summary = change.wasSnoozed ? 'The pause is over.' : 'Honk was not paused.';
  return {
    code: change.wasSnoozed ? 'resumed' : 'not_paused',
    summary: change.monitor ? summary : `${summary} Nothing is watching.`,
    changed: change.wasSnoozed,
    facts: { paused: false, ...factsOf(change) },
    next: change.monitor ? [] : [ptyStep('Start watching', 'daemon', '--start')],
  };
}

export async function snooze({
  pid: pids,
  undo = false,
}: {
  pid: number[];
  undo?: boolean;
}): Promise<CommandResult> {
  const context = { scanner: await createScanner(), route: 'snooze' };
  const { suspected_leaks: findings } = await usage.run(undefined, context);
  // All are looked up first, so that a wrong one changes nothing.
  const named = [...new Set(pids)].map((pid) => requireFinding(findings, pid));
  await letMonitorsComeBack();

  const changes: (SnoozeChange & { finding: FindingReport })[] = [];
  for (const finding of named) changes.push({ finding, ...(await setSnooze(findingKey(finding), !undo)) });
  const sentences = changes.map((change) =>
    describeSnooze(describeFinding(findings, change.finding), change),
  );
  const isWatched = changes.some(({ monitor }) => monitor !== null);
  return {
    code: undo ? 'unsnoozed' : 'snoozed',
    summary: [...sentences, ...(isWatched ? [] : ['Nothing is watching now.'])].join(' '),
    changed: !undo || changes.some(({ wasSnoozed }) => wasSnoozed),
    facts: {
      findings: changes.map((change) => ({
        pid: change.finding.pid,
        name: change.finding.name,
        ...factsOf(change),
      })),
    },
  };
}

function requireFinding(findings: FindingReport[], pid: number): FindingReport {
  const finding = findings.find((each) => each.pid === pid);
  if (finding) return finding;
  const message = `PID ${pid} has no finding, so nothing was changed.`;
  throw new CommandError(EXIT.system, 'no_finding', message, [ptyStep('See the findings', 'show')]);
}

/** A snooze covers the whole of a group. */
function describeFinding(findings: FindingReport[], finding: FindingReport): string {
  const others = findings.filter((each) => findingKey(each) === findingKey(finding)).length - 1;
  const subject = `${finding.name} (PID ${finding.pid})`;
  return others > 0 ? `${subject}, with ${plural(others, 'other')} in its group,` : subject;
}

function describeSnooze(subject: string, change: SnoozeChange): string {
  if (change.until !== null) {
    return `${subject} is snoozed${untilWhen(change)}: no alert, no auto-release and no auto-kill.`;
  }
  return change.wasSnoozed ? `${subject} is no longer snoozed.` : `${subject} was not snoozed.`;
}

function untilWhen({ until }: SnoozeChange): string {
  return until === null ? '' : ` until ${describeClock(until)}`;
}

function factsOf({ monitor, until }: SnoozeChange): Record<string, unknown> {
  return { until: until === null ? null : new Date(until).toISOString(), monitor };
}
