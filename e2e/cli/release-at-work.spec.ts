import { writeFileSync } from 'node:fs';
import { leakerCommand, startLeaker } from '../support/leaker.ts';
import { isCloseOnExec, isHeld, isListening, poolUsed, statusOf, threadsOf } from '../support/procfs.ts';
import { inMidCall, release, releaseAfter, using, wrap } from '../support/release.ts';
import { openTerminal } from '../support/terminal.ts';
import { expect, needsDebugger, needsPrivatePool, test } from '../support/test.ts';
import { until } from '../support/until.ts';
import { putToWork } from '../support/workload.ts';

test.beforeEach(needsPrivatePool);

/** Enough that a debugger's calls last long enough to be caught at it. */
const MANY = 400;
const statesOf = (pid) => [...new Set(threadsOf(pid).map(({ state, tracer }) => `${state} ${tracer}`))];

for (const [tool, language] of [
  ...['gdb', 'lldb'].flatMap((name) => ['Node', 'Python', 'C'].map((each) => [name, each])),
  ['gdb', 'static C'],
  ['the inspector', 'Node'],
]) {
  test(`${tool} releases ${language} in mid-write, and no byte or signal is lost`, async ({ scene }) => {
    const route = tool === 'the inspector' ? 'inspector' : 'debugger';
    if (route === 'debugger') needsDebugger(tool);
    const leaker = await startLeaker(scene, language, 40);
    if (language === 'Node') await leaker.ask('pauseStreamOn', leaker.fds.at(-1));
    if (language.endsWith('C')) await leaker.ask('leak_slave');
    const work = await putToWork(scene, leaker);

    const { attempt, freed } = await release(scene, ['--route', route], using(scene, tool));
    const kept = route === 'debugger' ? 1 : 0;
    expect(attempt).toMatchObject({ summary: expect.stringContaining('carries on'), route });
    expect([freed, poolUsed()]).toEqual([40 - kept, kept]);
    expect([isHeld(leaker.pid), isListening(leaker.pid)]).toEqual([false, false]);
    expect(leaker.fds.filter((fd) => !isCloseOnExec(leaker.pid, fd))).toEqual([]);
    await work.finish();
  });
}

test.describe('in mid-call', () => {
  test.beforeEach(() => needsDebugger());

  test('a signal reaches a Python main thread that is blocked in a call', async ({ scene }) => {
    const leaker = await startLeaker(scene, 'Python', MANY);
    for (const how of ['read', 'poll', 'select']) await leaker.ask('watch', how);
    const { freed } = await inMidCall(leaker.pid, release(scene, []), () => leaker.kill('SIGUSR2'));
    expect(freed).toBe(MANY - 1);
    await expect.poll(() => leaker.signalsHandled).toBe(1);
  });

  test('a debugger that is told to quit finishes first', async ({ scene }) => {
    const leaker = await startLeaker(scene, 'C', MANY);
    const work = await putToWork(scene, leaker);
    const { freed } = await inMidCall(leaker.pid, release(scene, []), (tracer) => {
      for (const signal of ['SIGTERM', 'SIGHUP', 'SIGINT', 'SIGQUIT']) process.kill(tracer, signal);
    });
    expect(freed).toBe(MANY - 1);
    await work.finish();
  });

  for (const language of ['Python', 'C']) {
    test(`SIGSTOP leaves ${language} stopped, until SIGCONT`, async ({ scene }) => {
      const leaker = await startLeaker(scene, language, MANY);
      const work = await putToWork(scene, leaker);
      const { freed } = await inMidCall(leaker.pid, release(scene, []), () => leaker.kill('SIGSTOP'));
      expect(freed).toBe(MANY - 1);
      await expect.poll(() => statesOf(leaker.pid)).toEqual(['T 0']);
      leaker.kill('SIGCONT');
      await work.finish();
    });
  }

  test('a shell sees nothing of a release, but does see Ctrl-Z during one', async ({ scene }) => {
    const shell = openTerminal(scene, ['bash', '--norc', '--noprofile', '-i'], { cols: 200 });
    shell.type(`sh -c 'echo "pid $$"; exec "$@"' sh ${leakerCommand(scene, 'Python').join(' ')}\r`);
    await shell.shows(/pid \d+/);
    const pid = Number(/pid (\d+)/.exec(shell.text())[1]);
    await scene.adopt(pid);
    const leak = async (count) => {
      const goal = poolUsed() + count;
      shell.type(`["leak", ${count}]\r`);
      await until(() => poolUsed() === goal);
    };

    await leak(20);
    expect((await release(scene, [])).freed).toBe(19);
    await leak(MANY);
    expect(shell.text()).not.toContain('Stopped');

    const isPending = () => BigInt(`0x${statusOf(pid, 'ShdPnd')}`) > 0n;
    const { freed } = await inMidCall(pid, release(scene, []), () => {
      shell.type('\x1a');
      return until(isPending);
    });
    expect(freed).toBe(MANY);
    await shell.shows('Stopped');
    await expect.poll(() => statesOf(pid)).toEqual(['T 0']);
    shell.type('fg\r');
    await until(() => !isHeld(pid));
    shell.type('["health"]\r');
    await shell.shows('"harm": ""');
  });
});

test('a process that is stopped just before the debugger attaches stays stopped', async ({ scene }) => {
  needsDebugger();
  const leaker = await startLeaker(scene, 'C', 20);
  const work = await putToWork(scene, leaker);
  await releaseAfter(scene, leaker, async () => {
    leaker.kill('SIGSTOP');
    await expect.poll(() => statesOf(leaker.pid)).toEqual(['T 0']);
  });
  await expect.poll(() => statesOf(leaker.pid)).toEqual(['T 0']);
  leaker.kill('SIGCONT');
  await work.finish();
});

test('SIGTERM to a gdb that is starting does not leave the process stopped', async ({ scene }) => {
  needsDebugger();
  const leaker = await startLeaker(scene, 'C', 20);
  const work = await putToWork(scene, leaker);
  // As while gdb imports its own modules: it drops the interruption, and quits when it next waits.
  const script = `${scene.home}/sigterm.py`;
  writeFileSync(script, 'import signal\ntry: signal.raise_signal(15)\nexcept KeyboardInterrupt: pass\n');
  const gdb = wrap(scene, 'gdb', `set -- -ix '${script}' "$@"`);
  const { freed } = await release(scene, [], { HONK_DEBUGGER: gdb });
  expect([isHeld(leaker.pid), freed]).toEqual([false, 19]);
  await work.finish();
});
