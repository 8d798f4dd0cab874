import { closeSync } from 'node:fs';
import type { ReleaseOutcome } from '../../../contract/remedies/result.ts';
import type { ReleaseTarget } from '../../../contract/remedies/target.ts';
import { displayText } from '../../../contract/text/display-text.ts';
import { plural } from '../../../contract/text/quantities.ts';
import { STDERR, type ObservedProcess } from '../../../core/processes/observation.ts';
import { nameOf } from '../../../core/processes/scan.ts';
import { createSerial } from '../../../system/serial.ts';
import type { Assessment } from '../assessment/assessment.ts';
import { holdersOf, type Pty } from '../ledger/ledger.ts';
import type { TerminalContext } from '../remedies/remedy.ts';
import { debuggerProgram } from './debugger/program.ts';
import { inspectorProgram } from './inspector/program.ts';
import type { Job, Report } from './job.ts';
import { tallyLeft } from './left.ts';
import { runJob } from './run-job.ts';
import { selectPtys, type Selection } from './selection.ts';

/** Two inspectors would want the same port, and two debuggers would lengthen each other's pause. */
const inTurn = createSerial();
/** The scans whose list of Honk's own descriptors has been acted on, and so is out of date. */
const spent = new WeakSet<Assessment>();

export async function carryOut(
  target: ReleaseTarget,
  { before, plan }: TerminalContext,
): Promise<ReleaseOutcome> {
  const together = plan.targets.flatMap((each) => ('release' in each && before.tree.get(each.pid)) || []);
  const selections = selectPtys(before, together, plan.mode === 'unattended');
  const [subject, selection] = [...selections].find(([{ pid }]) => pid === target.pid) ?? [];
  if (!subject || !selection) throw new Error(`PID ${target.pid} was not planned as a release.`);

  closeInherited(before, [...selections.values()]);
  const job = describeJob(before, subject, selection);
  const tool = target.release.route === 'debugger' && before.access.get(subject)?.debugger;
  const report = await inTurn(() => runJob(tool ? debuggerProgram(tool, job) : inspectorProgram(job)));

  const taken = [...selection.takes.keys()].filter(({ id }) => report.taken.includes(id));
  const struck = [...selection.takes.keys()].filter((pty) => !taken.includes(pty));
  const causes = struck.map(({ id }) => report.left[id] ?? 'failed');
  return {
    outcome: taken.length > 0 ? 'released' : 'failed',
    success: taken.length > 0,
    summary: summarise(taken, report) + describePassersBy(before, taken, together),
    given_up: taken.length,
    paused_ms: report.paused_ms,
    left: tallyLeft(before, subject, { ...selection, left: [...selection.left, ...causes] }),
  };
}

/** When the leaker started Honk, Honk holds its masters too. */
function closeInherited(before: Assessment, selections: Selection[]): void {
  if (spent.has(before)) return;
  spent.add(before);
  const wanted = new Set(selections.flatMap(({ takes }) => [...takes.keys()].map(({ id }) => id)));
  for (const { fd, pty } of before.ledger.tree.get(process.pid)?.descriptors ?? []) {
    if (fd > STDERR && wanted.has(pty)) closeSync(fd);
  }
}

function describeJob({ observation }: Assessment, subject: ObservedProcess, { takes }: Selection): Job {
  const ptys: Job['ptys'] = [];
  for (const [{ id, path, node }, descriptors] of takes) {
    const index = Number(/\d+$/.exec(path)?.[0]);
    const held = descriptors.map(({ fd, end }) => ({ fd, end }));
    if (node) ptys.push({ id, index, node: node.path, stamp: node.stamp, descriptors: held });
  }
  return {
    pid: subject.pid,
    start_id: subject.startId,
    executable: subject.executable,
    // In the same order for each process, so that those that share a leak keep the same PTY.
    ptys: ptys.toSorted((a, b) => a.index - b.index),
    known_pids: observation.processes.map(({ pid }) => pid),
  };
}

function summarise(taken: Pty[], { error }: Report): string {
  const trouble = error && displayText(error);
  if (taken.length === 0) {
    return trouble ? `was not released: ${trouble}` : 'had no PTY that was safe to take';
  }
  const gave = `gave up ${plural(taken.length, 'PTY')}`;
  return trouble ? `${gave}, and then the release stopped: ${trouble}` : `${gave}, and carries on`;
}

function describePassersBy(before: Assessment, taken: Pty[], released: ObservedProcess[]): string {
  const isPasserBy = (holder: ObservedProcess): boolean =>
    holder.pid !== process.pid && !released.includes(holder);
  const holder = taken.flatMap(holdersOf).find(isPasserBy);
  if (!holder) return '';
  return `; what ${nameOf(before, holder)} (PID ${holder.pid}) inherited of them comes free when this command is over`;
}
