import type { NonEmpty } from '../../../contract/collections.ts';
import { EVERYTHING, ownKey } from '../../../contract/monitor/findings.ts';
import { PAUSE_HOLDS, SNOOZE_HOLDS } from '../../../contract/monitor/pause.ts';
import { findingKey } from '../../../contract/terminals/finding-groups.ts';
import type { FindingReport } from '../../../contract/terminals/usage.ts';
import { describeClock } from '../../../contract/text/quantities.ts';
import { letMonitorsComeBack } from '../../../core/monitor/control.ts';
import type { Scanner } from '../../../core/processes/scanner.ts';
import { usage } from '../../../features/terminals/operations/usage.ts';
import { CommandError, EXIT, ptyStep, type CommandResult } from '../command-result.ts';
import { commandContext } from '../context.ts';
import { setSnooze, type SnoozeChange } from '../set-snooze.ts';

export async function pause(): Promise<CommandResult> {
  await letMonitorsComeBack();
  const change = await setSnooze([EVERYTHING], true);
  const summary = `Paused${untilWhen(change)}. ${PAUSE_HOLDS}.`;
  const meanwhile =
    !change.monitor &&
    'Neither the app nor the background monitor is running; the pause also holds if Honk starts before then.';
  return {
    code: 'paused',
    summary: [summary, meanwhile, change.warning].filter(Boolean).join(' '),
    changed: true,
    facts: { paused: true, ...factsOf(change) },
    next: [{ run: ['honk', 'watchdog', 'resume'], summary: 'End it sooner' }],
  };
}

export async function resume(): Promise<CommandResult> {
  await letMonitorsComeBack();
  const change = await setSnooze([EVERYTHING], false);
  const summary = change.wasSnoozed ? 'The pause is over.' : 'Honk was not paused.';
  return {
    code: change.wasSnoozed ? 'resumed' : 'not_paused',
    summary: change.monitor ? summary : `${summary} Nothing is watching.`,
    changed: change.wasSnoozed,
    facts: { paused: false, ...factsOf(change) },
    next: change.monitor ? [] : [ptyStep('Start watching', 'daemon', '--start')],
  };
}

/** What a PID stands for. */
interface Subject {
  pid: number;
  name: string | null;
  words: string;
  keys: NonEmpty<string>;
}

export async function snooze(flags: { pid: number[]; undo?: boolean }): Promise<CommandResult> {
  const { pid: pids, undo = false } = flags;
  const context = await commandContext('snooze');
  const { suspected_leaks: findings } = await usage.run(undefined, context);
  // All are looked up first, so that a wrong one changes nothing.
  const subjects: Subject[] = [];
  for (const pid of new Set(pids)) {
    // A snooze outlasts its finding, and can be ended without one.
    const subject = ofFinding(findings, pid) ?? (undo ? await ofProcess(context.scanner, pid) : null);
    if (subject) subjects.push(subject);
    else throw refusal(undo ? `There is no process ${pid}` : `PID ${pid} is not a suspected leak`);
  }
  await letMonitorsComeBack();

  const changes: (SnoozeChange & Subject)[] = [];
  for (const subject of subjects) {
    changes.push({ ...subject, ...(await setSnooze(subject.keys, !undo, subject.words)) });
  }
  const sentences = changes.map((change) => describeSnooze(change.words, change));
  const last = changes.at(-1);
  return {
    code: undo ? 'unsnoozed' : 'snoozed',
    summary: [
      ...sentences,
      last?.monitor
        ? last.warning
        : 'Neither the app nor the background monitor is running, but it also holds if one starts.',
    ]
      .filter(Boolean)
      .join(' '),
    changed: !undo || changes.some(({ wasSnoozed }) => wasSnoozed),
    facts: {
      findings: changes.map((change) => ({ pid: change.pid, name: change.name, ...factsOf(change) })),
    },
  };
}

/** A snooze covers the whole of a group. */
function ofFinding(findings: FindingReport[], pid: number): Subject | null {
  const finding = findings.find((each) => each.pid === pid);
  if (!finding) return null;
  const key = findingKey(finding);
  const members = findings.filter((each) => findingKey(each) === key);
  const others = members.length - 1;
  const company = others > 0 ? ` and ${others} more like it` : '';
  const keys: Subject['keys'] = [key, ...members.map(ownKey)];
  return { pid, name: finding.name, words: `${finding.name} (PID ${pid}${company})`, keys };
}

async function ofProcess(scanner: Scanner, pid: number): Promise<Subject | null> {
  const startId = await scanner.identify(pid);
  return startId
    ? { pid, name: null, words: `PID ${pid}`, keys: [ownKey({ pid, start_id: startId })] }
    : null;
}

function refusal(why: string): CommandError {
  return new CommandError(EXIT.system, 'no_finding', `${why}, so nothing was changed.`, [
    ptyStep('See the suspected leaks', 'show'),
  ]);
}

function describeSnooze(subject: string, change: SnoozeChange): string {
  if (change.until !== null) {
    return `${subject} is snoozed${untilWhen(change)}. ${SNOOZE_HOLDS}.`;
  }
  return change.wasSnoozed ? `${subject} is no longer snoozed.` : `${subject} was not snoozed.`;
}

function untilWhen({ until }: SnoozeChange): string {
  return until === null ? '' : ` until ${describeClock(until)}`;
}

function factsOf({ monitor, until }: SnoozeChange): Record<string, unknown> {
  return { until: until === null ? null : new Date(until).toISOString(), monitor };
}
