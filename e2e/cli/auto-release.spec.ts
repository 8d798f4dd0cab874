import { readFileSync } from 'node:fs';
import { isAlive } from '../support/scene.ts';
import { expect, needsDebugger, test } from '../support/test.ts';
import { until } from '../support/until.ts';

test.beforeEach(() => needsDebugger());

const releases = (scene) => scene.audit().filter(({ event }) => event === 'outcome');
const leakedBy = (scene, { pid }) => scene.cache().processes.find((each) => each.pid === pid).leaked_count;

test('a listed program is released each time it leaks, ahead of auto-kill and with no alert', async ({
  scene,
}) => {
  scene.settings('[pty]\nscan_interval_secs = 1\nauto_release = ["GEM*"]\nauto_kill_threshold = 5');
  const listed = await scene.abandoned('gemini', { masters: 30 });
  const other = await scene.holder('claude', { masters: 9 });
  await scene.startDaemon();
  await until(() => releases(scene).length === 1);
  await listed.more({ masters: 20 });
  await until(() => releases(scene).length === 2);
  await until(() => leakedBy(scene, listed) === 0);

  expect(releases(scene)).toMatchObject([
    { pid: listed.pid, route: 'auto-release', release: { route: 'debugger' }, freed_ptys: 29 },
    { pid: listed.pid, freed_ptys: 20 },
  ]);
  expect([await isAlive(listed.pid), leakedBy(scene, other)]).toEqual([true, 9]);
  const log = readFileSync(`${scene.state}/pty-daemon.log`, 'utf8');
  expect([log.includes('claude is holding'), log.includes('gemini is holding')]).toEqual([true, false]);
});

test('after a failure it backs off, and the finding raises its alert', async ({ scene }) => {
  scene.env.HONK_DEBUGGER = '/bin/false';
  scene.settings('[pty]\nscan_interval_secs = 1\nauto_release = ["gemini"]');
  await scene.holder('gemini', { masters: 9 });
  await scene.startDaemon();
  await until(() =>
    readFileSync(`${scene.state}/pty-daemon.log`, 'utf8').includes('Honk has tried to free them by itself'),
  );
  await scene.scans(3);
  expect(releases(scene)).toMatchObject([{ outcome: 'failed', freed_ptys: 0 }]);
});

test('it never falls back on the inspector', async ({ scene }) => {
  scene.withoutDebugger();
  scene.settings('[pty]\nscan_interval_secs = 1\nauto_release = ["gemini"]');
  await scene.holder('gemini', { masters: 9 });
  await scene.startDaemon();
  await scene.scans(3);
  expect(scene.audit()).toEqual([]);
  expect(readFileSync(`${scene.state}/pty-daemon.log`, 'utf8')).toMatch(
    /auto-release leaves gemini .*HONK_DEBUGGER/,
  );
});

test('doctor says what it is on for, and when that can do nothing', async ({ scene }) => {
  const check = async (list) => {
    scene.settings(`[pty]\nauto_release = ${JSON.stringify(list)}`);
    const { facts } = JSON.parse((await scene.honk(['doctor', '--json'])).stdout);
    return facts.checks.find(({ name }) => name === 'auto_release');
  };
  expect(await check(['gemini'])).toMatchObject({ status: 'ok', detail: 'for gemini' });
  expect((await check(['gemini', 'Gemini CLI'])).detail).toMatch(/matches "Gemini CLI"$/);
  scene.withoutDebugger();
  expect(await check(['gemini'])).toMatchObject({
    status: 'warning',
    detail: expect.stringContaining('cannot act'),
  });
});
