import { existsSync, mkdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { execa } from 'execa';
import { expect, vi } from 'vitest';
import { logTo } from '../../../system/log.ts';
import { liveTest as test } from '../../../testing/live.ts';
import { changeLimit } from './change.ts';
import { rootCommand } from './commands.ts';
import { findLimitMachine } from './machine.ts';
import { planLimit } from './plan.ts';

const CALLER = { route: 'limit', self: { pid: 7, start_id: '1' } };

/** A machine with made-up readings. Its prompt only records its arguments, and then ends as `reply` says. */
async function setUp(scene, { platform = 'linux', max = 4096, poolLimit, reply = '' } = {}) {
  const record = `${scene.home}/arguments`;
  const prompter = `${scene.home}/${platform === 'darwin' ? 'osascript' : 'pkexec'}`;
  if (reply !== null) {
    writeFileSync(prompter, `#!/bin/sh\nprintf '%s\\n' "$@" > '${record}'\n${reply}\n`, { mode: 0o755 });
  }
  const pool = { used: 400, max };
  const file = `${scene.home}/kept`;
  let effect = () => {};
  const scan = async () => {
    if (existsSync(record)) effect();
    return { observation: { pool: { ...pool }, poolLimit } };
  };
  vi.stubEnv('PATH', scene.home);
  const machine = { ...(await findLimitMachine({ scan }, platform, file)), sysctl: '/usr/sbin/sysctl' };
  vi.stubEnv('PATH', scene.env.PATH);
  const plan = async (change) => planLimit(change, await machine.read(), machine);
  return {
    machine,
    pool,
    file,
    plan,
    recorded: () => (existsSync(record) ? readFileSync(record, 'utf8').trimEnd().split('\n') : null),
    /** `asRoot` does to the readings what the command would have done. */
    async apply(change, asRoot = () => {}) {
      rmSync(record, { force: true });
      const agreed = await plan(change);
      effect = asRoot;
      return changeLimit(agreed, machine, CALLER);
    },
  };
}

test('Linux doubles the limit, measures it, and records both steps', async ({ scene }) => {
  const reply = `cp '${scene.state}/watchdog-pty.log' '${scene.home}/trail'`;
  const { apply, pool, recorded } = await setUp(scene, { reply });
  expect(await apply('raise', () => Object.assign(pool, { max: 8192 }))).toMatchObject({
    outcome: 'done',
    changed: true,
    summary: 'Honk raised the limit from 4096 to 8192, until the next reboot.',
    limit: { system_max: 8192 },
  });
  expect(recorded()).toEqual(['--disable-internal-agent', '/usr/sbin/sysctl', '-w', 'kernel.pty.max=8192']);
  expect(JSON.parse(readFileSync(`${scene.home}/trail`, 'utf8'))).toMatchObject({ event: 'intent' });
  expect(scene.audit()).toMatchObject([
    { event: 'intent', remedy: 'limit', command: expect.stringContaining('kernel.pty.max=8192') },
    { event: 'outcome', remedy: 'limit', outcome: 'done' },
  ]);
});

test('macOS goes to 999 through osascript', async ({ scene }) => {
  const { apply, recorded } = await setUp(scene, { platform: 'darwin', max: 511 });
  await apply('raise');
  const script = 'do shell script "/usr/sbin/sysctl -w kern.tty.ptmx_max=999" with administrator privileges';
  expect(recorded()).toEqual(['-e', script]);
});

test.for(['linux', 'darwin'])(
  'on %s, what runs is word for word what was shown',
  async (platform, { scene }) => {
    const { plan, apply, recorded, file, machine } = await setUp(scene, { platform, max: 511 });
    writeFileSync(file, '');
    for (const change of ['raise', 'persist', 'raise_and_persist', 'unpersist']) {
      const { command } = await plan(change);
      await apply(change);
      const { stdout } = await execa('sh', ['-c', `printf '%s\\n' ${command}`]);
      expect([machine.prompter, ...recorded()]).toEqual(stdout.split('\n'));
    }
  },
);

test('AppleScript is handed the script that root should run', async ({ scene }) => {
  const { plan, machine } = await setUp(scene, { platform: 'darwin', max: 999 });
  const [, literal] = /^do shell script (".*") with administrator privileges$/.exec(
    (await plan('persist')).argv[2],
  );
  // It escapes quotes and backslashes as JSON does.
  expect(JSON.parse(literal)).toBe(rootCommand('persist', 999, machine)[2]);
});

test.for([
  ['linux', /^kernel\.pty\.max=999\n$/],
  ['darwin', /<array><string>\/usr\/sbin\/sysctl<.*<string>kern.tty.ptmx_max=999<.*RunAtLoad<\/key><true\/>/],
])('on %s, the file that keeps it is written, read back and removed', async ([platform, text], { scene }) => {
  const { machine, file, plan } = await setUp(scene, { platform, max: 999 });
  expect(await plan('unpersist')).toMatchObject({ status: 'needless' });
  // These two touch nothing but the test's own file.
  await execa('sh', ['-c', 'umask 077; exec "$@"', 'sh', ...rootCommand('persist', 999, machine)]);
  expect(readFileSync(file, 'utf8')).toMatch(text);
  expect(statSync(file).mode & 0o777).toBe(0o644);
  expect(await plan('persist')).toMatchObject({ status: 'needless', limit: { persisted_max: 999 } });
  await execa('env', rootCommand('unpersist', 999, machine));
  expect(await machine.read()).toMatchObject({ persisted: false, persisted_max: null });
});

test('raising and keeping is done only when both are measured', async ({ scene }) => {
  const { apply, pool, file } = await setUp(scene);
  const result = await apply('raise_and_persist', () => Object.assign(pool, { max: 8192 }));
  expect(result).toMatchObject({ outcome: 'failed', changed: true });
  expect(result.summary).toContain('The limit is 8192. Honk sets no limit at boot.');
  const kept = await apply('persist', () => writeFileSync(file, 'kernel.pty.max = 8192'));
  expect(kept).toMatchObject({ outcome: 'done', changed: true, limit: { persisted_max: 8192 } });
  const undone = await apply('unpersist', () => rmSync(file));
  expect(undone).toMatchObject({ outcome: 'done', changed: true, limit: { persisted: false } });
  const both = await apply('raise_and_persist', () => {
    pool.max = 16_384;
    writeFileSync(file, 'kernel.pty.max=16384');
  });
  expect(both.summary).toBe('Honk raised the limit from 8192 to 16384, and set it to stay after a reboot.');
});

test.for([
  [
    'linux',
    'echo "Error executing command as another user: Request dismissed" >&2; exit 126',
    'cancelled',
    'cancelled',
  ],
  [
    'darwin',
    'echo "0:9: execution error: Von Benutzer:in abgebrochen. (-128)" >&2; exit 1',
    'cancelled',
    'cancelled',
  ],
  ['linux', 'echo "No authentication agent found." >&2; exit 127', 'unavailable', 'sudo /usr/sbin/sysctl -w'],
  ['linux', 'echo "Not authorized" >&2; exit 127', 'failed', 'administrator’s password'],
  ['linux', 'printf "sh: \\033denied" >&2; exit 126', 'failed', String.raw`sh: \x1bdenied`],
  ['linux', 'exit 3', 'failed', 'it ended with 3'],
  ['linux', 'exit 0', 'failed', 'no error, but it did not work. The limit is 511'],
])('on %s, a prompt that does: %s', async ([platform, reply, outcome, words], { scene }) => {
  const { apply } = await setUp(scene, { platform, max: 511, reply });
  expect(await apply('raise')).toMatchObject({
    outcome,
    changed: false,
    summary: expect.stringContaining(words),
  });
  expect(scene.audit().at(-1)).toMatchObject({ event: 'outcome', outcome });
});

test('it refuses what would not help, and says what is missing', async ({ scene }) => {
  const { plan, machine } = await setUp(scene, { reply: null });
  expect((await plan('raise')).reason).toMatch(
    /Install pkexec.*sudo \/usr\/sbin\/sysctl -w kernel.pty.max=8192$/,
  );

  const limit = await machine.read();
  const reasonFor = (change, reading, system) =>
    planLimit(change, { ...limit, ...reading }, { ...machine, ...system }).reason;
  const at = (max) => ({ pool: { used: 0, max }, system_max: max });
  expect(reasonFor('raise', { pool_limit: 'mount' })).toContain('max= option');
  expect(reasonFor('persist', { pool_limit: 'mount' })).toContain('max= option');
  expect(reasonFor('raise', at(999), { platform: 'darwin' })).toContain('the most that macOS allows');
  expect(reasonFor('raise', at(511), { platform: 'darwin' })).toContain('osascript');
  expect(reasonFor('raise', at(2 ** 20))).toContain('as many as Linux can use');
  expect(reasonFor('raise', {}, { sysctl: null })).toContain('procps');
});

test('nothing runs when the command is no longer the one that was shown', async ({ scene }) => {
  const { plan, pool, machine, recorded } = await setUp(scene);
  const shown = await plan('raise');
  const otherChange = await changeLimit({ ...shown, change: 'raise_and_persist' }, machine, CALLER);
  pool.max = 5000;
  const otherLimit = await changeLimit(shown, machine, CALLER);
  expect([otherChange.outcome, otherLimit.outcome]).toEqual(['outdated', 'outdated']);
  expect([recorded(), scene.audit()]).toEqual([null, []]);
});

test('nothing runs when the intent cannot be recorded', async ({ scene }) => {
  const { apply, recorded } = await setUp(scene);
  writeFileSync(scene.state, '');
  await expect(apply('raise')).rejects.toThrow('Nothing was run, since the audit trail');
  expect(recorded()).toBeNull();
});

test('a file that cannot be read still counts as there, and that is logged', async ({ scene }) => {
  const { machine, file } = await setUp(scene);
  const logged = [];
  logTo((line) => logged.push(line));
  mkdirSync(file);
  expect(await machine.read()).toMatchObject({ persisted: true, persisted_max: null });
  expect(logged).toEqual([expect.stringContaining('EISDIR')]);
});

test('with the pool full, the command to run by hand needs no PTY', async ({ scene }) => {
  const { plan, pool } = await setUp(scene, { reply: null });
  pool.used = pool.max - 1;
  expect((await plan('raise')).reason).toMatch(/terminal: setsid --wait sudo --stdin \/usr\/sbin\/sysctl -w/);
});
