import { leftoverStep } from '../../contract/leftovers/next-commands.ts';
import { describeAgents, headline } from '../../contract/leftovers/wording.ts';
import type { FeatureStatus } from '../../contract/monitor/status.ts';
import type { Scan } from '../../core/processes/scan.ts';
import { report } from './report.ts';
import { survey, type Terminals } from './survey.ts';

export async function statusOfLeftovers(scan: Scan, terminals: Terminals): Promise<FeatureStatus> {
  const found = await report(await survey(scan, terminals));
  const { leftovers, agents } = found;
  const hasUnwanted = leftovers.some(({ action }) => action !== 'kept');
  return {
    health: hasUnwanted ? 'attention' : 'ok',
    summary: agents.length > 0 ? `${headline(found)}; ${describeAgents(agents)}` : headline(found),
    count: leftovers.length,
    next: hasUnwanted ? leftoverStep('See what agents have left', 'show') : undefined,
  };
}
