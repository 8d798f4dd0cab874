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

test('Honk’s own services are never reported', async ({ scene }) => {
  const apps = ['honk-sessions', 'honk-daemon', 'Notes'].map((name, index) => ({
    pid: 900 + index,
    start_secs: 5,
    name,
    responding: false,
  }));
  const line = JSON.stringify({ v: 1, type: 'apps', data: { push_available: true, apps } });
  writeFileSync(`${scene.home}/helper`, `#!/bin/sh\necho '${line}'\nread -r _\n`, { mode: 0o755 });
  vi.stubEnv('HONK_HELPER', `${scene.home}/helper`);
  const source = helperSource(3, new AbortController().signal);
  const { value: report } = await source.next();
  await source.return();
  expect(report.apps.map(({ name }) => name)).toEqual(['Notes']);
});
