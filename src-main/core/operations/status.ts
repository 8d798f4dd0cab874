import { statusSchema, type StatusLine } from '../../contract/monitor/status.ts';
import { errorMessage } from '../../contract/text/display-text.ts';
import type { Feature } from '../feature.ts';
import type { Scan } from '../processes/scan.ts';
import { nothing, operation } from './operation.ts';

/** The whole machine, a line a feature. No monitor need be running. */
export const machineStatus = operation({
  surfaces: ['cli'],
  request: nothing,
  response: statusSchema,
  async run(_request, { scanner, features }) {
    const scan = await scanner.scan();
    const lines = await Promise.all((await features()).map((feature) => linesOf(feature, scan)));
    const { problem } = scan.policy;
    return {
      lines: lines.flat(),
      warnings: problem ? [`${problem}. Until that is fixed, nothing is ended.`] : [],
    };
  },
});

/** One feature's failure must not hide the others' answers. */
async function linesOf({ status: own }: Feature, scan: Scan): Promise<StatusLine[]> {
  if (!own) return [];
  const { topic } = own;
  try {
    return [{ topic, ...(await own.read(scan)) }];
  } catch (error) {
    const summary = `Honk cannot tell: ${errorMessage(error).replace(/\.$/, '')}`;
    return [{ topic, health: 'unknown', summary, count: 0 }];
  }
}
