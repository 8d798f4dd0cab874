import { expect, test } from 'vitest';
import { MINUTE_MS } from '../../../contract/units.ts';
import { Machine, reachable } from '../../../testing/machine.ts';
import { AutoReleaser, waitAfter } from './auto-release.ts';

test.each([
  [[], []],
  [['Gemini'], ['gemini']],
  [['gemini, socat'], ['gemini', 'socat']],
  [['/opt/tools'], ['socat']],
  [['/work'], []],
  [['*'], ['gemini', 'socat']],
])('with %j listed, it takes on %j', (listed, names) => {
  const machine = new Machine();
  for (const command of ['node /bin/gemini', '/opt/tools/socat', 'codex']) {
    machine.leak(machine.run(command, { access: reachable() }), 10);
  }
  machine.leak(machine.run('claude'), 10);
  const settings = { pty: { auto_release: listed }, safety: { protect: ['codex'] } };
  const groups = new AutoReleaser().candidates(machine.assess(settings), machine.usage(settings));
  expect(groups.map(({ lead }) => lead.name)).toEqual(names);
});

test('a filling pool cuts short the rest after a success, but not the wait after a failure', () => {
  const waits = (level) =>
    [0, 1, 2, 3, 50].map((failures) => waitAfter(failures, { pool_level: level }) / MINUTE_MS);
  expect(waits('ok')).toEqual([1 / 6, 1, 2, 4, 60]);
  expect(waits('warning')).toEqual([0, 1, 2, 4, 60]);
});
