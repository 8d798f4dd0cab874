import { expect } from 'vitest';
import { settingsSchema } from '../../contract/settings/settings.ts';
import { FEATURES } from '../../features/features.ts';
import { VERSION } from '../../system/installation.ts';
import { liveTest as test } from '../../testing/live.ts';
import { createScanner } from '../processes/scanner.ts';
import { offeredOn, perform } from './operation.ts';
import { socketMethods } from './socket.ts';
import { loadTable } from './table.ts';

const table = await loadTable(FEATURES);
const ask = (surface, name, argument, context = {}) => perform(table, surface, { name, argument }, context);

test('no two operations have one name', async () => {
  const modules = await Promise.all(FEATURES.map((feature) => feature.operations()));
  const names = [await loadTable([]), ...modules].flatMap(Object.keys);
  expect(Object.keys(table)).toEqual(names);
});

test('a control socket answers its released methods, and offers no remedy', async () => {
  const methods = socketMethods(() => ({
    settings: () => settingsSchema.parse({}),
    fateOfCode: () => 'unchanged',
    monitor: null,
  }));
  expect(Object.keys(methods).toSorted()).toEqual(['rescan', 'snooze', 'status']);
  expect([...offeredOn('socket', table).keys()]).toEqual(Object.keys(methods));
  for (const params of [undefined, null, {}, []]) expect(await methods.rescan(params)).toBe(true);
  expect(await methods.status(null)).toEqual({
    pid: process.pid,
    version: VERSION,
    scan_interval: 30,
    auto_kill_threshold: 0,
    is_suspended: false,
    outdated: false,
    snoozed: {},
    warnings: [],
  });
});

test('a surface gets only the operations that name it, and only with a request that fits', async () => {
  await expect(ask('socket', 'apply', {})).rejects.toThrow('no such request');
  await expect(ask('dashboard', 'constructor', {})).rejects.toThrow('no such request');
  await expect(ask('dashboard', 'plan', { remedy: 'end', mode: 'any' }, {})).rejects.toThrow(
    /malformed[^]*mode/,
  );
});

test('the dashboard is never given the webhook’s secret', async ({ scene }) => {
  scene.settings('[pty]\nthreshold = 7\n[integrations]\nwebhook_url = "http://127.0.0.1/s3cret"');
  const page = await ask('dashboard', 'settings', undefined, { scanner: await createScanner() });
  expect(page.settings.pty.threshold).toBe(7);
  expect(JSON.stringify(page)).not.toContain('s3cret');
});
