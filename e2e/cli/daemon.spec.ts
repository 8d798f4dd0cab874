import { existsSync, mkdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import Database from 'libsql';
import { serveOnLoopback } from '../support/loopback.ts';
import { HONK, isAlive } from '../support/scene.ts';
import { expectToMatchSchema } from '../support/schemas.ts';
import { expect, test } from '../support/test.ts';
import { until } from '../support/until.ts';

test('starts, reports and stops, and a burst does not wait for the interval', async ({ scene }) => {
  const started = await scene.startDaemon('--scan-interval', 3600);
  expectToMatchSchema('result.v1.json', started);
  expect(started).toMatchObject({
    exitCode: 0,
    changed: true,
    code: 'watchdog.pty.daemon.started',
    facts: { scan_interval: 3600, auto_kill_threshold: 0 },
  });
  const { pid } = started.facts;
  expect(readFileSync(`${scene.state}/pty-daemon.pid`, 'utf8')).toBe(`${pid}\n`);
  expect(statSync(scene.state).mode & 0o777).toBe(0o700);
  expect((await scene.pty('daemon', '--status')).facts).toMatchObject({
    running: true,
    monitor: 'daemon',
    pid,
  });

  const agent = await scene.holder('gemini', { masters: 30 });
  await expect.poll(() => scene.cache().suspected_leaks).toMatchObject([{ pid: agent.pid, pty_count: 30 }]);
  expectToMatchSchema('pty-cache.v1.json', scene.cache());

  expect(await scene.pty('daemon', '--stop')).toMatchObject({
    exitCode: 0,
    changed: true,
    facts: { running: false },
  });
  await expect.poll(() => isAlive(pid)).toBe(false);
  expect(existsSync(`${scene.state}/pty-daemon.pid`)).toBe(false);
  expect(readFileSync(started.facts.log_file, 'utf8')).toMatch(/gemini is holding[^]*Stopped/);
  expect(await scene.pty('daemon', '--stop')).toMatchObject({ exitCode: 0, changed: false });
});

test('of several starts at once exactly one wins, also after kill -9', async ({ scene }) => {
  for (let round = 0; round < 2; round++) {
    const results = await Promise.all(Array.from({ length: 4 }, () => scene.startDaemon()));
    const pids = new Set(results.map(({ facts }) => facts.pid));
    expect([results.filter(({ changed }) => changed).length, pids.size]).toEqual([1, 1]);
    process.kill(results[0].facts.pid, 'SIGKILL');
    await until(async () => !(await isAlive(results[0].facts.pid)));
    expect((await scene.pty('daemon', '--status')).facts.running).toBe(false);
  }
});

test('a stale PID file never gets a stranger signalled', async ({ scene }) => {
  const stranger = scene.spawn('sleep', ['600']);
  mkdirSync(scene.state);
  writeFileSync(`${scene.state}/pty-daemon.pid`, `${stranger.pid}\n`);
  expect(await scene.pty('daemon', '--stop')).toMatchObject({ changed: false, facts: { running: false } });
  expect((await scene.startDaemon()).changed).toBe(true);
  expect(await isAlive(stranger.pid)).toBe(true);
});

test('auto-kill ends the abandoned agent, spares the working one, and follows the file', async ({
  scene,
}) => {
  const working = await scene.holder('claude', { masters: 40, pipedJobs: 1 });
  const abandoned = await scene.abandoned('gemini', { masters: 20 });
  await scene.startDaemon('--scan-interval', 1);
  await scene.scans(2);
  scene.settings('[pty]\nauto_kill_threshold = 10\n[safety]\nprotekt = []');
  await scene.scans(3);
  expect(scene.audit()).toEqual([]);

  scene.settings('\ufeff[pty]\r\nauto_kill_threshold = 10\r\n');
  expect(await abandoned.exited).toEqual([null, 'SIGTERM']);
  await scene.scans(2);
  expect(await isAlive(working.pid)).toBe(true);
  expect(scene.audit()).toMatchObject([{ pid: abandoned.pid, route: 'auto-kill' }, { outcome: 'ended' }]);
  expect(readFileSync(`${scene.state}/pty-daemon.log`, 'utf8')).toMatch(
    /Honk, by itself: .* gemini .* holds 20 terminals/,
  );
});

test('after a restart, auto-kill does not signal a survivor again', async ({ scene }) => {
  const survivor = await scene.abandoned('gemini', { masters: 20, ignoreSigterm: true });
  const flags = ['--scan-interval', 1, '--auto-kill-threshold', 5];
  await scene.startDaemon(...flags);
  await expect.poll(() => scene.audit()).toMatchObject([{ pid: survivor.pid }, { outcome: 'survived' }]);
  await scene.pty('daemon', '--stop');

  // It scores less, so it goes only if the survivor is passed over.
  const other = await scene.abandoned('claude', { masters: 6 });
  await scene.startDaemon(...flags);
  await other.exited;
  expect(scene.audit().filter(({ pid }) => pid === survivor.pid)).toHaveLength(2);
});

test('history carries on across a restart', async ({ scene }) => {
  const agent = await scene.holder('gemini', { masters: 7 });
  await scene.startDaemon();
  await scene.pty('daemon', '--stop');
  await agent.more({ masters: 2 });
  await scene.startDaemon();
  await scene.pty('daemon', '--stop');
  const rows = (sql) => new Database(`${scene.state}/history.db`).prepare(sql).raw().all().flat();
  expect(rows('SELECT DISTINCT leaked FROM pool_samples ORDER BY time')).toEqual([7, 9]);
  expect(rows("SELECT DISTINCT ptys FROM owner_samples WHERE name = 'gemini' ORDER BY time")).toEqual([7, 9]);
  expect(rows('SELECT title FROM events')).toContain('gemini is holding 7 unused terminals');
});

test('started by a leaking agent, it keeps none of that agent’s PTYs', async ({ scene }) => {
  const script = 'exec 40<>/dev/ptmx 41<>/dev/ptmx; exec "$@" watchdog pty daemon --start --json';
  const { facts } = JSON.parse(
    await scene.spawn('bash', ['-c', script, 'bash', process.execPath, HONK]).nextLine(),
  );
  await scene.adopt(facts.pid);
  expect((await scene.pty('show')).facts.states.leaked).toBe(0);
});

test('the webhook is retried, and metrics are served on loopback', async ({ scene }) => {
  const hook = await serveOnLoopback(scene, (response, attempt) =>
    response.writeHead(attempt === 1 ? 503 : 200).end(),
  );
  const metrics = await serveOnLoopback(scene, () => {});
  scene.settings(
    `[pty]\nscan_interval_secs = 1\n[integrations]\nwebhook_url = "${hook.url}/x"\nmetrics_port = ${metrics.port}`,
  );
  await scene.holder('gemini', { masters: 9 });
  await scene.startDaemon();
  await expect
    .poll(() => hook.bodies)
    .toMatchObject(Array(2).fill({ text: expect.stringContaining('gemini is holding 9') }));

  await expect.poll(() => scene.cache().warnings).toEqual([expect.stringContaining('EADDRINUSE')]);
  metrics.close();
  await expect.poll(() => scene.cache().warnings).toEqual([]);
  const text = await (await fetch(`${metrics.url}/metrics`)).text();
  expect(text.split('\n')).toEqual(
    expect.arrayContaining(['honk_ptys{state="leaked"} 9', 'honk_program_ptys{program="gemini"} 9']),
  );
});

test('a state folder too deep for a socket is named', async ({ scene }) => {
  scene.env.HONK_STATE_DIR = `${scene.home}/${'deep'.repeat(30)}`;
  expect(await scene.startDaemon()).toMatchObject({
    exitCode: 30,
    summary: expect.stringMatching(/too long.*HONK_STATE_DIR/),
  });
});
