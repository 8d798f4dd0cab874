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
