import type { FeatureStatus } from '../../contract/monitor/status.ts';
import { headline } from '../../contract/terminals/headline.ts';
import { describePool, isAllClear } from '../../contract/terminals/pool.ts';
import type { Scan } from '../../core/processes/scan.ts';
import { assess } from './assessment/closer-look.ts';
import { sectionOf } from './findings/section.ts';
import { describeUsage } from './findings/usage.ts';

export async function statusOfPool(scan: Scan): Promise<FeatureStatus> {
  const usage = describeUsage(await assess(scan));
  const { health, findings } = sectionOf(usage);
  if (isAllClear(usage)) return { health, summary: headline(usage), count: 0 };
  return {
    health: health === 'ok' ? 'unknown' : health,
    summary: `${headline(usage)}; ${describePool(usage.pool)}`,
    count: findings.length,
    next: { run: ['honk', 'watchdog', 'pty', 'show'], summary: 'See who holds the terminals' },
  };
}
