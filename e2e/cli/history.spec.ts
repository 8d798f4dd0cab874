import { readFileSync, writeFileSync } from 'node:fs';
import Database from 'libsql';
import { isAlive } from '../support/scene.ts';
import { expectToMatchSchema } from '../support/schemas.ts';
import { expect, needsPrivatePool, test } from '../support/test.ts';
import { startTmux } from '../support/tmux.ts';
import { until } from '../support/until.ts';

async function watchdog(scene, ...args) {
  const { stdout, exitCode } = await scene.honk(['watchdog', ...args.map(String), '--json']);
  return { ...JSON.parse(stdout), exitCode };
}

const logOf = (scene) => readFileSync(`${scene.state}/pty-daemon.log`, 'utf8');

test('history names the peak, its holder and what was done, with no monitor running', async ({ scene }) => {
  needsPrivatePool();
  expect(await watchdog(scene, 'history')).toMatchObject({ exitCode: 0, facts: { peak: null, events: [] } });
  await scene.holder('server', { masters: 3 });
  const agent = await scene.abandoned('gemini', { masters: 30 });
  await scene.startDaemon();
  await scene.pty('clean');
  await until(() => scene.cache().total_ptys === 3);
  await scene.pty('daemon', '--stop');

  const { facts } = await watchdog(scene, 'history', '--since', '1h');
  expectToMatchSchema('history.v1.json', facts);
  expect(facts).toMatchObject({
    peak: { total_ptys: 33, name: 'gemini', held_ptys: 30 },
    events: [
      { kind: 'alert', title: 'gemini is holding 30 unused terminals' },
      { kind: 'remedy', title: expect.stringContaining(`gemini (PID ${agent.pid})`) },
      { kind: 'alert', is_end: true, title: `gemini (PID ${agent.pid}) is no longer a suspected leak` },
    ],
  });
  expect((await scene.honk(['watchdog', 'history'])).stdout).toMatch(
    /^The peak was 33 terminals, .*; gemini held 30\.[^]*alert +gemini is holding[^]*action +Ended gemini.*\s+You, from the command line\. Why: it holds[^]*daemon --start/,
  );
  expect(await watchdog(scene, 'history', '--since', 'yesterday')).toMatchObject({
    exitCode: 2,
    summary: expect.stringMatching(/--since.*12h/),
  });

  writeFileSync(`${scene.state}/history.db`, 'not a database'.repeat(20));
  expect(await watchdog(scene, 'history')).toMatchObject({
    exitCode: 30,
    facts: { events: [{ kind: 'remedy' }] },
  });
});

test('a pause and a snooze hold alerts and auto-kill, whether or not a monitor runs yet', async ({
  scene,
}) => {
  scene.settings('[pty]\nscan_interval_secs = 1\nauto_kill_threshold = 5');
  const snoozed = await scene.abandoned('gemini', { masters: 30 });
  const other = await scene.abandoned('claude', { masters: 20 });
  const paused = await watchdog(scene, 'pause');
  expect(paused).toMatchObject({ exitCode: 0, changed: true, facts: { paused: true, monitor: null } });
  expect((await scene.startDaemon()).facts.paused_until).toBe(paused.facts.until);
  expect((await scene.honk(['status'])).stdout).toMatch(/^Warning: Paused until/);

  expect(await watchdog(scene, 'snooze', '--pid', snoozed.pid, '--pid', process.pid)).toMatchObject({
    exitCode: 30,
    changed: false,
  });
  expect((await watchdog(scene, 'snooze', '--pid', snoozed.pid)).facts.findings).toMatchObject([
    { pid: snoozed.pid, monitor: 'daemon', until: expect.any(String) },
  ]);
  await scene.scans(2);
  expect([scene.audit(), logOf(scene).includes('is holding')]).toEqual([[], false]);

  expect(await watchdog(scene, 'resume')).toMatchObject({
    changed: true,
    facts: { paused: false, until: null },
  });
  await other.exited;
  await scene.scans(2);
  expect([await isAlive(snoozed.pid), logOf(scene).includes('gemini is holding')]).toEqual([true, false]);
  expect(await watchdog(scene, 'resume')).toMatchObject({ exitCode: 0, changed: false });
  await watchdog(scene, 'snooze', '--pid', snoozed.pid, '--undo');
  await snoozed.exited;
  const { events } = (await watchdog(scene, 'history')).facts;
  expect(events.filter(({ kind }) => kind === 'pause')).toMatchObject([
    { title: expect.stringContaining('Paused until'), actor: 'cli', is_snooze: false },
    { title: expect.stringContaining(`Snoozed gemini (PID ${snoozed.pid}) until`), is_snooze: true },
    { title: 'Ended the pause', actor: 'cli' },
    { title: `Ended the snooze of gemini (PID ${snoozed.pid})`, actor: 'cli' },
  ]);
});

test('a program far above its usual peak is announced once, also across a restart, and left alone', async ({
  scene,
}) => {
  scene.settings('[pty]\nauto_kill_threshold = 1\nauto_release = ["*"]');
  const tmux = await startTmux(scene, 'work');
  await scene.startDaemon();
  await scene.pty('daemon', '--stop');
  // Today's only sample, as if it had been taken on each of the last four days.
  const db = new Database(`${scene.state}/history.db`);
  for (const days of [1, 2, 3, 4]) {
    db.exec(
      `INSERT INTO daily_peaks SELECT date(day, '-${days} days'), name, ptys FROM daily_peaks ORDER BY day DESC LIMIT 1`,
    );
  }
  db.exec('UPDATE pool_samples SET time = time - 4 * 86400000');

  for (let count = 0; count < 20; count++) await tmux('new-window', 'sleep 600');
  for (let round = 0; round < 2; round++) {
    await scene.startDaemon();
    await scene.pty('daemon', '--stop');
  }
  expect(logOf(scene).match(/(?<=Z )tmux has .*?\./g)).toEqual(['tmux has 21 terminals; it usually has 1.']);
  expect([scene.cache().programs[0].usual_peak, scene.audit()]).toEqual([1, []]);
});
