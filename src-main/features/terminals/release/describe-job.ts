import type { ObservedProcess } from '../../../core/processes/observation.ts';
import type { Assessment } from '../assessment/assessment.ts';
import { hasOnlyInherited } from '../ledger/inheritance.ts';
import { holdersOf } from '../ledger/ledger.ts';
import type { Job } from './job.ts';
import { indexOf } from './prospect.ts';
import type { Selection } from './selection.ts';

export function describeJob(
  assessment: Assessment,
  subject: ObservedProcess,
  { takes }: Selection,
  awaitsPassword: boolean,
): Job {
  const ptys: Job['ptys'] = [];
  for (const [pty, descriptors] of takes) {
    if (!pty.node) continue;
    ptys.push({
      id: pty.id,
      index: indexOf(pty),
      node: pty.node.path,
      stamp: pty.node.stamp,
      descriptors: descriptors.map(({ fd, end }) => ({ fd, end })),
      is_inherited: hasOnlyInherited(assessment.ledger, subject, pty),
    });
  }
  // A prompt may stand open for minutes, in which any process could open one of these PTYs.
  const known = awaitsPassword ? [...takes.keys()].flatMap(holdersOf) : assessment.observation.processes;
  return {
    pid: subject.pid,
    start_id: subject.startId,
    executable: subject.executable,
    // In the same order for each process, so that those that share a leak keep the same PTY.
    ptys: ptys.toSorted((a, b) => a.index - b.index),
    known_pids: [...new Set(known.map(({ pid }) => pid))],
  };
}
