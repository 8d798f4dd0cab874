import { expect } from 'vitest';
import { settingsSchema } from '../../contract/settings/settings.ts';
import { liveTest as test } from '../../testing/live.ts';
import { createScanner } from '../processes/scanner.ts';
import { socketMethods } from './socket.ts';
import { offeredOn, perform } from './table.ts';

test('a control socket answers its released methods, and offers no remedy', async () => {
  const methods = socketMethods(() => ({
    settings: () => settingsSchema.parse({}),
    fateOfCode: () => 'unchanged',
    monitor: null,
  }));
  expect(Object.keys(methods).toSorted()).toEqual(['rescan', 'snooze', 'status']);
  expect([...offeredOn('socket').keys()]).toEqual(Object.keys(methods));
  for (const params of [undefined, null, {}, []]) expect(await methods.rescan(params)).toBe(true);
  expect(await methods.status(null)).toEqual({
    pid: process.pid,
    scan_interval: 30,
    auto_kill_threshold: 0,
    is_suspended: false,
    outdated: false,
    snoozed: {},
    warnings: [],
  });
});

test('a surface gets only the operations that name it, and only with a request that fits', async () => {
  await expect(perform('socket', 'apply', {}, {})).rejects.toThrow('no such request');
  await expect(perform('dashboard', 'constructor', {}, {})).rejects.toThrow('no such request');
  await expect(perform('dashboard', 'plan', { remedy: 'end', mode: 'all' }, {})).rejects.toThrow(
    /malformed[^]*mode/,
  );
});

test('the dashboard is never given the webhook’s secret', async ({ scene }) => {
  scene.settings('[pty]\nthreshold = 7\n[integrations]\nwebhook_url = "http://127.0.0.1/s3cret"');
  const page = await perform('dashboard', 'settings', undefined, { scanner: await createScanner() });
  expect(page.settings.pty.threshold).toBe(7);
  expect(JSON.stringify(page)).not.toContain('s3cret');
});
