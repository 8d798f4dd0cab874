import type { App } from '../contract/hung/hung.ts';
import { matcher } from '../processes/programs.ts';

export function isIgnored({ name, bundle_id: bundleId }: App, patterns: string[]): boolean {
  return matcher(patterns)(bundleId ? [name, bundleId] : [name]);
}
