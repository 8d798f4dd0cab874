import { startLeaker } from '../support/leaker.ts';
import { poolUsed } from '../support/procfs.ts';
import { release } from '../support/release.ts';
import { expectToMatchSchema } from '../support/schemas.ts';
import { honkInTerminal } from '../support/terminal.ts';
import { expect, needsDebugger, needsPrivatePool, test } from '../support/test.ts';

test.beforeEach(needsPrivatePool);

const RELEASE = ['watchdog', 'pty', 'release'];
const QUESTION = 'Go ahead? [y/N]';

test('plans without changing anything, then releases the agent and records it', async ({ scene }) => {
  needsDebugger();
  const { pid } = await startLeaker(scene, 'Python', 20);
  const plan = await release(scene, ['--plan']);
  expect(plan).toMatchObject({ exitCode: 0, changed: false, freed: 0, facts: { frees: 19 } });
  expect(plan.attempt).toMatchObject({ pid, success: false, outcome: 'planned', route: 'debugger' });
  expect([poolUsed(), scene.audit()]).toEqual([20, []]);

  const result = await scene.pty('release');
  expectToMatchSchema('result.v1.json', result);
  expectToMatchSchema('pty-release.v1.json', result.facts);
  expect(result).toMatchObject({ exitCode: 0, changed: true, facts: { freed_ptys: 19 } });
  const entry = { pid, remedy: 'release', route: 'release', release: { route: 'debugger' } };
  expect(scene.audit()).toMatchObject([
    { ...entry, event: 'intent', reason: expect.stringContaining('20 terminals') },
    { ...entry, event: 'outcome', outcome: 'released', freed_ptys: 19, paused_ms: expect.any(Number) },
  ]);
  expect(scene.audit().filter(({ signal }) => signal)).toEqual([]);
  expect(await release(scene, [])).toMatchObject({ exitCode: 0, changed: false });
});

test('releases another program only by name', async ({ scene }) => {
  needsDebugger();
  const { pid } = await startLeaker(scene, 'Python', 20, { name: 'serial-bridge' });
  const unnamed = await release(scene, []);
  expect(unnamed).toMatchObject({ exitCode: 0, changed: false, facts: { skipped: [{ pid }] } });
  expect(unnamed.facts.skipped[0].run.join(' ')).toContain(`release --pid ${pid}`);
  expect(await release(scene, ['--pid', pid])).toMatchObject({ exitCode: 0, freed: 19 });
  expect(scene.audit().map(({ route }) => route)).toEqual(['release --pid', 'release --pid']);
});

test('fails for a route or a process that there is not, and for a debugger that quits', async ({ scene }) => {
  needsDebugger();
  expect((await scene.honk([...RELEASE, '--route', 'magic'])).exitCode).toBe(2);
  const gone = scene.spawn('true', []);
  await gone.exited;
  expect((await release(scene, ['--pid', gone.pid])).exitCode).toBe(30);

  await startLeaker(scene, 'Python', 10);
  const { exitCode, attempt } = await release(scene, [], { HONK_DEBUGGER: 'false' });
  expect([exitCode, attempt.summary]).toEqual([30, expect.stringContaining('ended without a report')]);
  expect(scene.audit().at(-1)).toMatchObject({ event: 'outcome', outcome: 'failed' });
});

test('asks on a terminal, and takes Enter for no', async ({ scene }) => {
  needsDebugger();
  await startLeaker(scene, 'Python', 20);
  for (const [answer, outcome, used] of [
    ['', 'Nothing was freed', 20],
    ['y', 'Freed 19 terminals', 1],
  ]) {
    const terminal = honkInTerminal(scene, RELEASE, { cols: 200 });
    await terminal.shows(QUESTION);
    expect(terminal.text()).toContain('Honk pauses it');
    terminal.type(`${answer}\r`);
    expect(await terminal.exited).toBe(0);
    expect(terminal.text()).toContain(outcome);
    await expect.poll(poolUsed).toBe(used);
  }
});

test('without a debugger, only a yes to the question chooses the inspector', async ({ scene }) => {
  const leaker = await startLeaker(scene, 'Node', 20);
  const options = { cols: 250, env: { HONK_DEBUGGER: '/nowhere/gdb' } };
  for (const flag of ['--yes', '--json']) {
    const terminal = honkInTerminal(scene, [...RELEASE, flag], options);
    await terminal.exited;
    expect(terminal.raw).toContain('only when you choose it');
    expect(terminal.raw).not.toContain(QUESTION);
  }
  expect([leaker.said, scene.audit()]).toEqual([[], []]);

  const terminal = honkInTerminal(scene, RELEASE, options);
  await terminal.shows(QUESTION);
  expect(terminal.text()).toMatch(/has not read yet is lost.*Node’s inspector.*port on localhost/s);
  terminal.type('y\r');
  expect(await terminal.exited).toBe(0);
  expect(terminal.text()).toContain('Freed 20 terminals');
  expect(scene.audit().at(-1)).toMatchObject({ outcome: 'released', release: { route: 'inspector' } });
});
