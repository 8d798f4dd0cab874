import { writeFileSync } from 'node:fs';
import { expect, vi } from 'vitest';
import { liveTest as test } from '../../../testing/live.ts';
import { supervise } from '../source.ts';
import { helperSource } from './helper.ts';

const GOOD = `echo '{"v":1,"type":"apps","data":{"push_available":true,"apps":[]}}'`;

test.for([
  ['crashes', 'kill -SEGV $$', 'SIGSEGV'],
  ['gives up', 'echo no Window Server >&2; exit 1', 'no Window Server'],
  ['stalls', 'exec sleep 600', 'stalled'],
  ['prints garbage', 'echo "<html>"; exec sleep 600', 'garbage'],
  ['is from another release', `echo '{"v":2,"type":"apps","data":0}'; exec sleep 600`, 'version 2'],
])('a helper that %s shows as unavailable, and is restarted', async ([, misbehaviour, cause], { scene }) => {
  const helper = `${scene.home}/helper`;
  writeFileSync(helper, `#!/bin/sh\n${GOOD}\n${misbehaviour}\n`, { mode: 0o755 });
  vi.stubEnv('HONK_HELPER', helper);
  const reports = [];
  for await (const report of supervise(helperSource, 0.5, new AbortController().signal)) {
    if (reports.push(report) === 3) break;
  }
  expect(reports).toMatchObject([
    { coverage: 'full' },
    { coverage: 'none', coverage_detail: expect.stringContaining(cause) },
    { coverage: 'full' },
  ]);
});

test('its apps are passed on, with their names made safe, and a cause only for one that is hung', async ({
  scene,
}) => {
  const apps = [
    {
      pid: 7,
      start_secs: 1,
      name: 'Mail\u0007',
      bundle_id: 'com.example.mail',
      cause: 'stopped',
      responding: false,
    },
    { pid: 8, start_secs: 2, name: 'Notes', responding: false },
    { pid: 9, start_secs: 3, name: 'Maps', cause: 'debugger', responding: true },
  ];
  const line = JSON.stringify({ v: 1, type: 'apps', data: { push_available: false, apps } });
  const helper = `${scene.home}/helper`;
  writeFileSync(helper, `#!/bin/sh\nprintf '%s\\n' '${line}'\nexit 3\n`, { mode: 0o755 });
  vi.stubEnv('HONK_HELPER', helper);
  const source = helperSource(1, new AbortController().signal);
  expect((await source.next()).value).toMatchObject({
    coverage_detail: 'Honk learns from macOS which apps respond, every few seconds.',
    apps: [
      { pid: 7, start_id: '1', name: 'Mail\\x07', bundle_id: 'com.example.mail', cause: 'stopped' },
      { pid: 8, bundle_id: null, cause: null },
      { pid: 9, cause: null },
    ],
  });
  await expect(source.next()).rejects.toThrow('the helper stopped (exit code 3)');
});
