import { mkdirSync } from 'node:fs';
import { execa } from 'execa';
import { HONK, isAlive } from '../support/scene.ts';
import { expect, needsPrivatePool, test } from '../support/test.ts';
import { until } from '../support/until.ts';

test.beforeEach(needsPrivatePool);

/** Mounts a small disk over the state folder, for a shell that runs what it is told. */
async function onSmallDisk(scene) {
  mkdirSync(scene.state);
  const shell = scene.spawn('unshare', ['--user', '--map-root-user', '--mount', 'bash'], { HONK });
  const run = (line) => {
    shell.stdin.write(`{ ${line}; } 2>&1 | tr -d '\\n'; echo\n`);
    return shell.nextLine();
  };
  await run('mount -t tmpfs -o size=512k tmpfs "$HONK_STATE_DIR"');
  scene.settings('[safety]\nallow_root = true'); // In that namespace we look like root.
  return { run, pty: async (args) => JSON.parse(await run(`node "$HONK" watchdog pty ${args} --json`)) };
}

test('a full disk stops no scan and allows no unrecorded signal, and Honk recovers with it', async ({
  scene,
}) => {
  const disk = await onSmallDisk(scene);
  // Started inside, since a user namespace may not read the descriptors of processes outside it.
  const leaker = Number(
    await disk.run(`(exec 11<>/dev/ptmx 12<>/dev/ptmx; exec sleep 600) >/dev/null 2>&1 & echo $!`),
  );
  await scene.adopt(leaker);
  await scene.adopt((await disk.pty('daemon --start --scan-interval 1')).facts.pid);
  await disk.run('cat /dev/zero > "$HONK_STATE_DIR/ballast"');

  expect((await disk.pty(`clean --pid ${leaker}`)).facts).toMatchObject({
    killed: [],
    skipped: [{ reason: expect.stringContaining('ENOSPC') }],
  });
  expect(await isAlive(leaker)).toBe(true);
  await expect
    .poll(async () => (await disk.pty('daemon --status')).facts.warnings.join())
    .toMatch(/history.*full.*ENOSPC/);

  await disk.run('rm "$HONK_STATE_DIR/ballast"');
  await expect
    .poll(async () => (await disk.pty('daemon --status')).facts)
    .toMatchObject({ running: true, warnings: [] });
  expect((await disk.pty(`clean --pid ${leaker}`)).facts.freed_ptys).toBe(2);
});

test('on a read-only disk, show works and the daemon says why it cannot', async ({ scene }) => {
  const disk = await onSmallDisk(scene);
  await disk.run('mount -o remount,ro "$HONK_STATE_DIR"');
  expect((await disk.pty('show')).status).toBe('ok');
  expect((await disk.pty('daemon --start')).summary).toContain('read-only');
});

test('the daemon starts, and cleans, with the pool full', async ({ scene }) => {
  const agent = await scene.abandoned('gemini', { masters: 511 });
  await scene.startDaemon('--scan-interval', 1, '--auto-kill-threshold', 100);
  expect(await agent.exited).toEqual([null, 'SIGTERM']);
});

test('at its descriptor limit the daemon reports no false zero, and recovers', async ({ scene }) => {
  await scene.holder('gemini', { masters: 9 });
  const { pid } = (await scene.startDaemon('--scan-interval', 1)).facts;
  const watch = scene.stream('watchdog', 'pty', 'watch', '--interval', 1);
  await watch.next('scan');
  const limit = (soft) =>
    Promise.all(
      [pid, watch.child.pid].map((each) => execa('prlimit', [`--pid=${each}`, `--nofile=${soft}:`])),
    );
  await limit(3);
  for (let failures = 0; failures < 2; failures++) {
    expect((await watch.next('scan_failed')).message).toContain('EMFILE');
  }
  expect(scene.cache().total_ptys).toBe(9);
  await limit(1024);
  await scene.scans(1);
  await watch.next('scan');
  expect(
    new Set(watch.events.filter(({ event }) => event === 'scan').map((scan) => scan.total_ptys)),
  ).toEqual(new Set([9]));
});

test('thousands of processes coming and going disturb no scan', async ({ scene }) => {
  const agent = await scene.holder('gemini', { masters: 9, shells: 2 });
  const storms = [0, 1].map(() =>
    scene.spawn('bash', ['-c', 'for n in $(seq 2500); do /bin/true & [ $((n % 50)) = 0 ] && wait; done']),
  );
  let scans = 0;
  await until(async () => {
    expect((await scene.pty('show')).facts).toMatchObject({
      total_ptys: 11,
      suspected_leaks: [{ pid: agent.pid, leaked_count: 9 }],
    });
    scans++;
    return scans > 1 && storms.every(({ exitCode }) => exitCode !== null);
  });
});
