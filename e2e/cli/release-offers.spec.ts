import { startLeaker } from '../support/leaker.ts';
import { poolUsed, statusOf } from '../support/procfs.ts';
import { release } from '../support/release.ts';
import { expect, needsDebugger, needsPrivatePool, test } from '../support/test.ts';
import { until } from '../support/until.ts';

test.beforeEach(needsPrivatePool);

async function offersIn(scene, env) {
  const { stdout } = await scene.honk(['watchdog', 'pty', 'show', '--json'], { env });
  const { suspected_leaks: leaks } = JSON.parse(stdout).facts;
  return ({ pid }) => leaks.find((each) => each.pid === pid).remedies.find(({ kind }) => kind === 'release');
}

test('says what keeps a debugger out of each process, and then touches none', async ({ scene }) => {
  needsDebugger();
  const [willing, traced, stopped, filtered] = await Promise.all(
    Array.from({ length: 4 }, () => startLeaker(scene, 'Python', 10)),
  );
  expect(await willing.ask('trace', traced.pid)).toBe(0);
  // Only its tracer can let it die.
  scene.onClose(() => willing.kill('SIGKILL'));
  expect(await filtered.ask('install_seccomp_filter')).toBe(0);
  stopped.kill('SIGSTOP');
  await until(() => statusOf(stopped.pid, 'State') === 'T');
  const reasons = new Map([
    [traced, 'attached to it already'],
    [stopped, 'has to be continued first'],
    [filtered, 'seccomp filter'],
  ]);

  const offerFor = await offersIn(scene);
  expect(offerFor(willing)).toMatchObject({ available: true, reason: null, frees: 9, route: 'debugger' });
  for (const [leaker, reason] of reasons) {
    expect(offerFor(leaker)).toMatchObject({ available: false, reason: expect.stringContaining(reason) });
  }
  const named = [...reasons.keys()].flatMap(({ pid }) => ['--pid', pid]);
  const { exitCode, facts } = await release(scene, named);
  expect([exitCode, facts.released, facts.skipped.length, poolUsed()]).toEqual([30, [], 3, 40]);
  expect(statusOf(stopped.pid, 'State')).toBe('T');
});

test('without gdb, offers the inspector only where SIGUSR1 is caught', async ({ scene }) => {
  const [python, node, deaf] = await Promise.all(
    ['Python', 'Node', 'Node'].map((language) => startLeaker(scene, language, 10)),
  );
  await deaf.ask('stopCatchingSigusr1');
  const env = { PATH: scene.home };

  const offerFor = await offersIn(scene, env);
  const missing = expect.stringContaining('install the package gdb');
  expect(offerFor(python)).toMatchObject({ available: false, reason: missing });
  expect(offerFor(node)).toMatchObject({ available: true, route: 'inspector', why_no_debugger: missing });
  expect(offerFor(deaf)).toMatchObject({ available: false, reason: expect.stringContaining('SIGUSR1') });

  const named = [python, deaf].flatMap(({ pid }) => ['--pid', pid]);
  expect((await release(scene, ['--route', 'inspector', ...named])).exitCode).toBe(30);
  for (const leaker of [python, deaf]) expect((await leaker.ask('health')).harm).toBe('');
});

test('doctor says which routes this machine has', async ({ scene }) => {
  needsDebugger();
  const checksIn = async (env) => {
    const { checks } = JSON.parse((await scene.honk(['doctor', '--json'], { env })).stdout).facts;
    return Object.fromEntries(checks.map(({ name, status, detail }) => [name, `${status}: ${detail}`]));
  };
  const usual = await checksIn({});
  expect(usual.debugger).toMatch(/^ok: Honk can free terminals with \S+gdb$/);
  // The usual port may be taken on this machine.
  expect(usual.inspector).toMatch(/^ok: .* for gemini|^warning: .* has port 9229/);
  expect((await checksIn({ PATH: scene.home })).debugger).toMatch(/^warning: .*gdb is not installed/);
  expect((await checksIn({ HONK_DEBUGGER: '/nowhere/lldb' })).debugger).toMatch(
    /^warning: .*names no program/,
  );
});
