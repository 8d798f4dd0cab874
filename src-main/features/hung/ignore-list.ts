import type { App } from '../../contract/hung/hung.ts';
import { readingsOf } from '../../contract/settings/settings.ts';
import { matcher } from '../../core/processes/patterns.ts';

export function isIgnored({ name, bundle_id: bundleId }: App, patterns: string[]): boolean {
  return matcher(patterns.flatMap(readingsOf))(bundleId ? [name, bundleId] : [name]);
}
