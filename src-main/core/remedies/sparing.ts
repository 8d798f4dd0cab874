import { isSameProcess, type ProcessRef } from '../../contract/processes/process-ref.ts';
import type { Plan, RemedyRequest } from '../../contract/remedies/plan.ts';
import { findingKey, ownKey } from '../../contract/terminals/finding-groups.ts';
import type { FindingReport } from '../../contract/terminals/usage.ts';
import type { Assessment } from '../../features/terminals/assessment/assessment.ts';
import { refOf } from '../processes/observation.ts';
import { makePlan } from './plan.ts';
import type { Remedy } from './remedy.ts';

interface Known {
  findings: FindingReport[];
  snoozed: Record<string, number>;
}

/** A request for every finding leaves out the snoozed ones, which the tray does not even show. */
export function planSparingSnoozed(
  assessment: Assessment,
  remedy: Remedy,
  request: RemedyRequest,
  { findings, snoozed }: Known,
): Plan {
  const spared = findings.filter((finding) => snoozed[findingKey(finding)] ?? snoozed[ownKey(finding)]);
  if (request.targets || spared.length === 0) return makePlan(assessment, remedy, request);

  const isSpared = (subject: ProcessRef): boolean => spared.some((each) => isSameProcess(each, subject));
  const targets = [...assessment.findings.keys()].map(refOf).filter((each) => !isSpared(each));
  const plan = makePlan(assessment, remedy, { ...request, targets });
  const skipped = spared.map(({ pid, name, place, command }) => ({
    pid,
    name,
    place,
    command,
    reason: 'it is snoozed',
  }));
  return { ...plan, skipped: [...plan.skipped, ...skipped] };
}
