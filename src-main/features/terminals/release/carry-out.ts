import { closeSync } from 'node:fs';
import type { Target } from '../../../contract/remedies/plan.ts';
import type { Outcome } from '../../../contract/remedies/result.ts';
import { displayText } from '../../../contract/text/display-text.ts';
import { plural } from '../../../contract/text/quantities.ts';
import { nameOf } from '../../../core/processes/describe.ts';
import { STDERR, type ObservedProcess } from '../../../core/processes/observation.ts';
import type { Occasion } from '../../../core/remedies/remedy.ts';
import { createSerial } from '../../../system/serial.ts';
import type { Assessment } from '../assessment/assessment.ts';
import { holdersOf, type Pty } from '../ledger/ledger.ts';
import { debuggerProgram } from './debugger/program.ts';
import { inspectorProgram } from './inspector/program.ts';
import type { Job, Report } from './job.ts';
import { tallyLeft } from './left.ts';
import { runJob } from './run-job.ts';
import { chooseHauls, type Haul } from './selection.ts';

/** Two inspectors would want the same port, and two debuggers would lengthen each other's pause. */
const inTurn = createSerial();
/** The scans whose list of Honk's own descriptors has been acted on, and so is out of date. */
const spent = new WeakSet<Assessment>();

export async function carryOut(target: Target, { before, plan }: Occasion): Promise<Outcome> {
  const together = plan.targets.flatMap(({ pid, release }) => (release && before.ledger.tree.get(pid)) || []);
  const hauls = chooseHauls(before, together, plan.mode === 'unattended');
  const [subject, haul] = [...hauls].find(([{ pid }]) => pid === target.pid) ?? [];
  if (!subject || !haul) throw new Error(`PID ${target.pid} was not planned as a release.`);

  closeInherited(before, [...hauls.values()]);
  const job = describeJob(before, subject, haul);
  const tool = target.release?.route === 'debugger' && before.reach.get(subject)?.debugger;
  const report = await inTurn(() => runJob(tool ? debuggerProgram(tool, job) : inspectorProgram(job)));

  const taken = [...haul.takes.keys()].filter(({ id }) => report.taken.includes(id));
  const struck = [...haul.takes.keys()].filter((pty) => !taken.includes(pty));
  const causes = struck.map(({ id }) => report.left[id] ?? 'failed');
  return {
    outcome: taken.length > 0 ? 'released' : 'failed',
    success: taken.length > 0,
    summary: summarise(taken, report) + describePassersBy(before, taken, together),
    given_up: taken.length,
    paused_ms: report.paused_ms,
    left: tallyLeft(before, subject, { ...haul, left: [...haul.left, ...causes] }),
  };
}

/** When the leaker started Honk, Honk holds its masters too. */
function closeInherited(before: Assessment, hauls: Haul[]): void {
  if (spent.has(before)) return;
  spent.add(before);
  const wanted = new Set(hauls.flatMap(({ takes }) => [...takes.keys()].map(({ id }) => id)));
  for (const { fd, pty } of before.ledger.tree.get(process.pid)?.descriptors ?? []) {
    if (fd > STDERR && wanted.has(pty)) closeSync(fd);
  }
}

function describeJob({ observation }: Assessment, subject: ObservedProcess, { takes }: Haul): Job {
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
