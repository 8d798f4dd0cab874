import { constants } from 'node:os';
import { execa } from 'execa';
import { scanSchema } from '../../src-main/core/processes/probes/helper-scan.ts';
import { KILLS, randomMoments } from '../support/chance.ts';
import { isAlive, isLinux } from '../support/scene.ts';
import { expect, test } from '../support/test.ts';
import { HELPER, standIn } from './stand-in.ts';

const story = ({ events }) => events.map(({ event, name = '' }) => `${event} ${name}`.trim());

test('pushes arrive without a poll, and a short payload is dropped', async ({ scene }) => {
  const mac = await standIn(scene);
  mac.apps(
    '901 5 Foreground 0 Notes',
    '902 5 Foreground 0 Mail',
    '903 5 BackgroundOnly 1 Service',
    '904 5 None 1 cron',
  );
  const monitor = scene.stream('watchdog', 'hung', '-m', '--interval', 3600);
  expect(await monitor.next('monitor_start')).toMatchObject({ push_available: true, coverage: 'full' });
  for (const push of [
    [750, 902, 15],
    [750, 903, 24],
    [750, 901, 24],
    [750, 901, 24],
    [751, 901, 16],
  ]) {
    mac.push(...push);
  }
  await monitor.next('became_responsive');
  expect(await monitor.finish()).toBe(1);
  expect(story(monitor)).toEqual([
    'monitor_start',
    'became_hung Notes',
    'became_responsive Notes',
    'monitor_stop',
  ]);
});

test('polling alone sees hangs, recovery and PID reuse, and releases what it copies', async ({ scene }) => {
  const mac = await standIn(scene, ['-DWITHOUT_PUSH']);
  mac.apps('901 5 Foreground 1 Notes');
  const monitor = scene.stream('watchdog', 'hung', '-m', '--interval', 0.5);
  expect((await monitor.next('monitor_start')).push_available).toBe(false);
  await monitor.next('became_hung');
  mac.apps('901 5 Foreground 0 Notes');
  await monitor.next('became_responsive');
  mac.apps('901 6 Foreground 1 Mail \x1b[2J');
  await monitor.next('became_hung');
  expect(story(monitor).slice(-2)).toEqual(['process_exited Notes', 'became_hung Mail \\x1b[2J']);
  expect(new Set(mac.unreleased())).toEqual(new Set([0]));
  const { stdout, exitCode } = await scene.honk(['watchdog', 'hung', '--name', 'EXAMPLE.app', '--json']);
  expect([exitCode, JSON.parse(stdout).facts.apps.length]).toEqual([1, 1]);
  await monitor.finish();
});

test('the helper exits when its stdin closes', async ({ scene }) => {
  if (isLinux) (await standIn(scene)).apps();
  const helper = scene.spawn(HELPER, ['hung', '3600']);
  expect(JSON.parse(await helper.nextLine())).toMatchObject({ v: 1, type: 'apps' });
  helper.stdin.end();
  expect(await helper.exited).toEqual([0, null]);
});

test('scan prints what the probe reads, and never the environment', async ({ scene }) => {
  (await standIn(scene)).apps('901 5 None 2 /bin/gemini', '902 5 None 0 private');
  const { processes } = scanSchema.parse(JSON.parse(await scene.spawn(HELPER, ['scan']).nextLine()).data);
  expect(processes[0]).toMatchObject({
    argv: ['node', '/bin/gemini'],
    state: 'sleeping',
    descriptors: [{ index: 0, master: true }, { index: 1 }],
  });
  expect([processes[1].descriptors, processes[1].state]).toEqual([undefined, 'running']);
});

test('a dead mount costs a scan only what it blocks, and the stuck wait together', async ({ scene }) => {
  const mac = await standIn(scene);
  const pids = Array.from({ length: 14 }, (_, index) => 901 + index);
  mac.apps(...pids.map((pid) => `${pid} 5 None 2 /bin/gemini`));
  mac.deadMount(902, 'descriptors');
  mac.deadMount(903, 'folder', constants.errno.ETIMEDOUT);
  mac.deadMount(904, 'folder', constants.errno.EIO);
  for (const pid of pids.slice(4)) mac.deadMount(pid, 'folder');
  const scan = async (...avoided) => {
    // Honk's own limit, which eleven deadlines in a row would pass.
    const { stdout } = await execa(HELPER, ['scan', ...avoided], {
      cwd: scene.home,
      env: scene.env,
      timeout: 10_000,
    });
    const { processes } = scanSchema.parse(JSON.parse(stdout).data);
    // The warning has to name whichever is stuck.
    for (const { argv } of processes) expect(argv).toEqual(['node', '/bin/gemini']);
    return processes.map(({ stalled, descriptors, folder }) => [stalled, descriptors?.length, folder]);
  };
  expect(await scan()).toEqual([
    [undefined, 2, '/work'],
    ['descriptors', undefined, undefined],
    ...pids.slice(2).map(() => ['folder', 2, undefined]),
  ]);
  mac.apps('901 5 None 2 /bin/gemini');
  expect(await scan('901:folder')).toEqual([['folder', 2, undefined]]);
});

test('a closer look leaves out the files behind a dead mount, and gives the rest', async ({ scene }) => {
  const mac = await standIn(scene);
  mac.apps('901 5 None 0 /bin/gemini', '902 5 None 0 /bin/gemini');
  mac.deadMount(902, 'descriptors');
  const { data } = JSON.parse(await scene.spawn(HELPER, ['examine', '901', '902']).nextLine());
  expect(data.processes.map(({ files, cpu_secs: cpuSecs }) => [files, cpuSecs])).toEqual([
    [[], 1],
    [undefined, 1],
  ]);
});

test('LaunchServices is asked again about an old non-app only after a push', async ({ scene }) => {
  const mac = await standIn(scene);
  const justNow = Math.floor(Date.now() / 1000);
  mac.apps('901 5 None 0 cron', `902 ${justNow} None 0 Starting`, '903 5 Foreground 0 Notes');
  const helper = scene.spawn(HELPER, ['hung', '0.5']);
  const nextNames = async () => JSON.parse(await helper.nextLine()).data.apps.map(({ name }) => name);
  expect(await nextNames()).toEqual(['Notes']);
  mac.apps('901 5 Foreground 1 Late', `902 ${justNow} Foreground 0 Mail`, '903 5 Foreground 0 Notes');
  await expect.poll(nextNames).toEqual(['Mail', 'Notes']);
  expect(mac.lookedUp().filter((pid) => pid === 901)).toHaveLength(1);
  mac.push(750, 901, 24);
  await expect.poll(nextNames).toEqual(['Late', 'Mail', 'Notes']);
});

test('on a Mac, the helper and lsof agree', async ({ scene }) => {
  test.skip(isLinux, 'needs a Mac');
  await scene.holder('gemini', { masters: 6, shells: 1 });
  const { stdout } = await scene.honk(['doctor', '--json'], { env: { HONK_HELPER: HELPER } });
  expect(JSON.parse(stdout).facts.checks).toContainEqual({
    name: 'probes',
    status: 'ok',
    detail: 'the helper and lsof agree',
  });
});

test(`kill -9 of the helper or its supervisor, ${KILLS} times, leaves no stray and reports no false event`, async ({
  scene,
}) => {
  test.setTimeout(600_000);
  (await standIn(scene)).apps('901 5 Foreground 1 Notes');
  for (const [round, moment] of randomMoments(KILLS, 300).entries()) {
    const monitor = scene.stream('watchdog', 'hung', '-m', '--interval', 0.5);
    await monitor.next('became_hung');
    const helperPid = async () => Number((await execa('pgrep', ['-P', `${monitor.child.pid}`])).stdout);
    await moment();
    process.kill(await helperPid(), 'SIGKILL');
    expect((await monitor.next('coverage_changed')).coverage).toBe('none');
    expect((await monitor.next('coverage_changed')).coverage).toBe('full');
    const restarted = await helperPid();
    monitor.child.kill(round % 2 ? 'SIGKILL' : 'SIGTERM');
    await expect.poll(() => isAlive(restarted)).toBe(false);
    expect(story(monitor)).not.toContain('became_responsive Notes');
  }
});
