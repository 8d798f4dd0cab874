import type { ByProcess } from '../../../core/processes/details.ts';
import { readHostedPtys } from '../../../core/processes/hosted-ptys.ts';
import type { ObservedProcess } from '../../../core/processes/observation.ts';
import type { Scan } from '../../../core/processes/scan.ts';
import { firstLook } from '../assessment/assessment.ts';
import { objectionTo } from '../findings/verdicts.ts';
import { consequencesOfEnding } from '../ledger/consequences.ts';
import { missingProof } from './abandonment.ts';
import { signsOf } from './signs.ts';

/**
 * For agents that need not be leaking: which proof that each was abandoned is missing, or null. With `isFinal`,
 * its CPU time must have been seen twice.
 */
export async function missingProofs(
  scan: Scan,
  agents: ObservedProcess[],
  isFinal: boolean,
): Promise<ByProcess<string | null>> {
  const { evidence, cpuUse: allUses } = await scan.examine(agents);
  const cpuUse = new Map([...allUses].filter(([, use]) => !isFinal || use !== 'seen once'));
  const assessment = { ...firstLook(scan, readHostedPtys()), evidence, cpuUse };
  const whyInUse = (agent: ObservedProcess): string | null =>
    missingProof(signsOf(assessment, agent)) ??
    objectionTo(assessment, consequencesOfEnding(assessment.ledger, [agent]));
  return new Map(agents.map((agent) => [agent, whyInUse(agent)]));
}
