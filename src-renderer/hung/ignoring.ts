import type { HungApp } from '../../src-main/contract/hung/hung.ts';
import { errorMessage } from '../../src-main/contract/text/display-text.ts';
import { request } from '../bridge.ts';

export function ignore({ bundle_id: bundleId, name }: HungApp): Promise<void> {
  const literal = (bundleId ?? name).replace(/[*?[\]{}\\]/g, '\\$&');
  return edit({ from: [], to: [literal] }, 'It was not ignored');
}

export function stopIgnoring(entries: string[]): Promise<void> {
  return edit({ from: entries, to: [] }, 'It is still ignored');
}

/** The list loses what is only in `from` and gains what is only in `to`. Its other entries stay. */
async function edit(change: { from: string[]; to: string[] }, failure: string): Promise<void> {
  try {
    await request('saveSettings', [{ table: 'hung', key: 'ignore', ...change }]);
  } catch (cause) {
    throw new Error(`${failure}, since the settings could not be saved: ${errorMessage(cause)}`, { cause });
  }
}
