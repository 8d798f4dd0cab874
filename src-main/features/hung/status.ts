import type { FeatureStatus } from '../../contract/monitor/status.ts';
import { plural } from '../../contract/text/quantities.ts';
import type { Scan } from '../../core/processes/scan.ts';
import { scanApps } from './follow.ts';
import { isIgnored } from './ignore-list.ts';

export async function statusOfApps({ policy }: Scan): Promise<FeatureStatus> {
  const { coverage, coverage_detail: detail, apps } = await scanApps();
  if (coverage === 'none') return { health: 'unknown', summary: detail.replace(/\.$/, ''), count: 0 };

  const { ignore } = policy.settings.hung;
  const hung = apps.filter(
    (app) => app.responding === false && app.cause !== 'debugger' && !isIgnored(app, ignore),
  );
  const [first] = hung;
  if (!first) {
    const isWhole = coverage === 'full' && apps.every(({ responding }) => responding);
    return {
      health: 'ok',
      summary: isWhole ? 'No app is hung' : 'No app needs you, of those that Honk can check',
      count: 0,
    };
  }
  const who =
    hung.length === 1 ? `${first.name} is` : `${first.name} and ${plural(hung.length - 1, 'other app')} are`;
  return {
    health: 'attention',
    summary: `${who} not responding`,
    count: hung.length,
    next: { run: ['honk', 'watchdog', 'hung'], summary: 'See the hung apps' },
  };
}
