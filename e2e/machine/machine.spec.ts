import { MINUTE_MS } from '../../src-main/contract/units.ts';
import {
  asRoot,
  asUser,
  awaitBoot,
  countPtys,
  eventually,
  logInAtDesktop,
  reboot,
  skipPasswordPrompts,
  start,
  startLeaker,
  test,
} from '../support/machine.ts';
import { connectMcp } from '../support/mcp.ts';
import { expect as baseExpect } from '../support/test.ts';

// One machine's life, in order. It is emulated, so a command takes ten seconds or more.
test.describe.configure({ mode: 'serial', timeout: 10 * MINUTE_MS });
const expect = baseExpect.configure({ timeout: 4 * MINUTE_MS });

const STATE = '/home/user/.local/state/honk';
const SETTINGS = '~/.config/honk/config.toml';
const USER_MANAGER = 'systemctl --user --machine user@';
const RELEASE = 'watchdog pty release --yes --json --pid';

const readSysctl = async (name) => Number(await asRoot(`sysctl -n ${name}`));
const servicePid = async () => Number(await asRoot(`${USER_MANAGER} show -P MainPID honk.service`));
const awaitWatching = () =>
  eventually(
    `test "$(cat ${STATE}/pty-daemon.pid)" = "$(pgrep -x honk-daemon)" -a -e ${STATE}/pty-daemon.pid`,
  );

async function checksOfDoctor(scene) {
  const { stdout } = await scene.honk(['doctor', '--json']);
  return Object.fromEntries(JSON.parse(stdout).facts.checks.map((check) => [check.name, check]));
}

/** It uses and closes every number that it had, as a program that carries on would. */
async function expectUnharmed(leaker) {
  await leaker.ask('finish');
  expect(await leaker.ask('health')).toMatchObject({ harm: '' });
  expect(await readSysctl('kernel.yama.ptrace_scope')).toBe(1);
}

test('the deb installs, and the doctor finds nothing stuck where nothing runs', async ({ scene }) => {
  await awaitBoot();
  await asRoot('mkdir -p /opt/trial && echo "/dev/vdb /opt/trial ext4 ro" >> /etc/fstab && mount /opt/trial');
  await asRoot('dpkg --force-unsafe-io --install /opt/trial/honk_*.deb');

  const checks = await checksOfDoctor(scene);
  expect(Object.values(checks).filter(({ status }) => status === 'failed')).toEqual([]);
  expect(checks.monitor.detail).toBe('nothing is watching');
  expect(checks.pool.detail).toBe('0 of 4096 terminals taken, 4095 free');
});

test('a container’s pool is full where Honk says, short of the reserve', async ({ scene }) => {
  const ownPool = `unshare --mount sh -c 'mount -t devpts devpts /dev/pts && exec "$@"' sh`;
  const leaker = await startLeaker(scene, { user: 'root', prefix: ownPool });
  const held = await leaker.ask('fill_pool');
  expect(held).toBe(4096 - (await readSysctl('kernel.pty.reserve')) - 1);

  const show = async (prefix) =>
    JSON.parse(await asRoot(`${prefix} setpriv --reuid user --reset-env honk watchdog pty show --json`))
      .facts;
  const inside = `nsenter --mount --target ${leaker.pid}`;
  expect(await show(inside)).toMatchObject({ pool_level: 'full', pool_withheld: 4096 - held });
  // A sandbox that shares the machine's pool shares its reserve too.
  const sharing = 'unshare --mount --pid --fork --mount-proc';
  expect(await show(sharing)).toMatchObject({ pool: { used: held }, pool_withheld: 1 });
  await asRoot(`${sharing} python3 -c 'import os; os.openpty()'`);
});

test('the service installs, though its daemon is slow to start', async ({ scene }) => {
  const dropIn = '~/.config/systemd/user/honk.service.d';
  await asUser(`mkdir -p ${dropIn} && printf '[Service]\\nCPUQuota=33%%\\n' > ${dropIn}/slow.conf`);
  await asRoot('loginctl enable-linger user');

  const { code, summary, facts } = await scene.pty('daemon', '--install', '--scan-interval', 10);
  expect(code, summary).toBe('watchdog.pty.daemon.installed');
  expect(facts.service).toMatchObject({ pid: facts.daemon_pid, lingering: true, runs_this_copy: true });
  await asUser(`rm -r ${dropIn}`);
});

test('the limit is raised through pkexec, where an administrator agrees', async ({ scene }) => {
  const raise = () => scene.pty('limit', '--raise', '--persist', '--yes');
  expect(await raise()).toMatchObject({ exitCode: 10, summary: expect.stringContaining('sudo') });
  expect(await readSysctl('kernel.pty.max')).toBe(4096);

  await skipPasswordPrompts(scene);
  expect(await raise()).toMatchObject({ exitCode: 0, changed: true });
  expect(await readSysctl('kernel.pty.max')).toBe(8192);
});

test('after a reboot the limit holds, and the service watches before anyone logs in', async ({ scene }) => {
  await reboot();
  expect(await readSysctl('kernel.pty.max')).toBe(8192);
  await awaitWatching();
  const { facts } = await scene.pty('daemon', '--status');
  expect(facts).toMatchObject({ monitor: 'daemon', pid: await servicePid(), scan_interval: 10 });
});

test('it notifies of a hung app on a desktop that starts later, and on the next one', async ({ scene }) => {
  const before = await servicePid();
  for (const display of [':1', ':2']) {
    const desktop = await logInAtDesktop(scene, display);
    await asUser(`kill -STOP ${desktop.appPid}`);
    await expect.poll(desktop.titles).toContainEqual(expect.stringMatching(/^editor.* is not responding$/));
    await desktop.logOut();
  }
  expect(await servicePid()).toBe(before);
});

test('a full pool is notified, and a release through pkexec makes room', async ({ scene }) => {
  const desktop = await logInAtDesktop(scene, ':3');
  const leaker = await startLeaker(scene);
  await leaker.ask('leak', 200);
  // Another holds the rest, since an emulated debugger takes over a minute for them all.
  const other = await startLeaker(scene);
  expect(await other.ask('fill_pool')).toBe(7991);
  await expect.poll(desktop.titles).toContain('No new terminal can open');
  expect((await scene.pty('show')).facts).toMatchObject({
    pool: { used: 8191, max: 8192 },
    pool_level: 'full',
    suspected_leaks: [
      { pid: other.pid, leaked_count: 7991 },
      { pid: leaker.pid, leaked_count: 200 },
    ],
  });

  await skipPasswordPrompts(scene);
  const { exitCode, stdout } = await scene.honk(`${RELEASE} ${leaker.pid}`.split(' '));
  expect(exitCode, stdout).toBe(0);
  expect(JSON.parse(stdout).facts.freed_ptys).toBe(199);
  expect(await countPtys()).toBe(7992);
  await expectUnharmed(leaker);
});

test('MCP and auto-release never ask for a password, and so free nothing', async ({ scene }) => {
  // Were they to ask, they would be let in.
  await skipPasswordPrompts(scene);
  const countPrompts = () => asRoot('journalctl --quiet --identifier pkexec --identifier sudo | wc -l');
  const prompts = await countPrompts();
  await asUser(`mkdir -p ~/.config/honk && printf '[pty]\\nauto_release = ["gemini"]\\n' > ${SETTINGS}`);
  scene.onClose(() => asUser(`rm ${SETTINGS}`));
  const leaker = await startLeaker(scene);
  await leaker.ask('leak', 60);

  const { call } = await connectMcp(scene);
  const { data } = await call('release');
  const skipped = [{ pid: leaker.pid, reason: expect.stringContaining('password') }];
  expect(data).toMatchObject({ freed_ptys: 0, skipped });

  await eventually(
    `grep -q 'auto-release leaves gemini (PID ${leaker.pid}) alone.*password' ${STATE}/pty-daemon.log`,
  );
  expect([await countPtys(), await countPrompts()]).toEqual([60, prompts]);
  await expectUnharmed(leaker);
});

test('with no polkit agent, sudo asks on the terminal', async ({ scene }) => {
  const leaker = await startLeaker(scene);
  await leaker.ask('leak', 60);
  const terminal = start(scene, `honk ${RELEASE} ${leaker.pid}`, { flags: ['-tt'] });
  await expect.poll(terminal.printed).toContain('password for user');
  terminal.stdin.write('goose\n');

  const [exitCode] = await terminal.exited;
  expect(exitCode, terminal.printed()).toBe(0);
  expect(terminal.printed()).toMatch(/"freed_ptys": ?59/);
  expect(await countPtys()).toBe(1);
  await expectUnharmed(leaker);
});

test('sudo asks with the pool full too, where it could get no PTY for its command', async ({ scene }) => {
  const leaker = await startLeaker(scene);
  await leaker.ask('leak', 60);
  const terminal = start(scene, `echo ready; read go; honk ${RELEASE} ${leaker.pid}`, { flags: ['-tt'] });
  await expect.poll(terminal.printed).toContain('ready');
  await (await startLeaker(scene)).ask('fill_pool');
  terminal.stdin.write('go\n');
  await expect.poll(terminal.printed).toContain('password for user');
  terminal.stdin.write('goose\n');

  const [exitCode] = await terminal.exited;
  expect(exitCode, terminal.printed()).toBe(0);
  expect(terminal.printed()).toMatch(/"freed_ptys": ?59/);
  expect(terminal.printed()).not.toContain('goose');
  await expectUnharmed(leaker);
});

test('the self-test passes, even with no desktop', async ({ scene }) => {
  const { exitCode, stdout } = await scene.honk(['doctor', '--self-test']);
  expect(exitCode, stdout).toBe(0);
});

test('a daemon that is stopped is called so, and one that is killed comes back', async ({ scene }) => {
  const pid = await servicePid();
  await asUser(`kill -STOP ${pid}`);
  expect((await checksOfDoctor(scene)).monitor.detail).toContain(`PID ${pid} is stopped`);
  await asUser(`kill -KILL ${pid}`);
  await awaitWatching();
  expect([0, pid]).not.toContain(await servicePid());
});

test('removing it all leaves nothing outside the home folder', async ({ scene }) => {
  await skipPasswordPrompts(scene);
  expect(await scene.pty('limit', '--unpersist', '--yes')).toMatchObject({ exitCode: 0 });
  expect(await scene.pty('daemon', '--uninstall')).toMatchObject({ exitCode: 0, changed: true });
  await asRoot('dpkg --remove honk');
  const left = 'pgrep --list-name honk; find /etc /opt /usr /home/user/.config/systemd -xdev -iname "*honk*"';
  expect(await asRoot(left)).toBe('');
});
