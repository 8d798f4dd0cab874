import { pretendLimit } from '../support/limit.ts';
import { HONK } from '../support/scene.ts';
import { expectToMatchSchema } from '../support/schemas.ts';
import { honkInTerminal } from '../support/terminal.ts';
import { expect, needsPrivatePool, test } from '../support/test.ts';

async function underSystemLimit(scene) {
  needsPrivatePool();
  const system = await pretendLimit(scene);
  scene.cli = [system.wrap(process.execPath), HONK];
  return system;
}

test('it shows the limit, and refuses to raise one that a mount sets', async ({ scene }) => {
  needsPrivatePool();
  const system = await pretendLimit(scene);
  expect(await scene.pty('limit')).toMatchObject({
    facts: { pool: { max: 511 }, pool_limit: 'mount' },
    next: [],
  });
  expect(await scene.pty('limit', '--raise', '--yes')).toMatchObject({
    exitCode: 30,
    changed: false,
    summary: expect.stringContaining('max= option'),
  });
  expect([system.wasAsked(), scene.audit()]).toEqual([false, []]);
});

test('flags that make no sense are named', async ({ scene }) => {
  expect(await scene.pty('limit', '--plan')).toMatchObject({
    exitCode: 2,
    summary: expect.stringContaining('--raise'),
  });
  expect(await scene.pty('limit', '--persist', '--unpersist')).toMatchObject({ exitCode: 2 });
});

test('it runs the command of its plan, then keeps the limit, and undoes that', async ({ scene }) => {
  const system = await underSystemLimit(scene);
  const plan = await scene.pty('limit', '--raise', '--plan');
  expect([plan.changed, system.wasAsked()]).toEqual([false, false]);

  const [raised, asked] = await Promise.all([scene.pty('limit', '--raise'), system.answer({ max: 8192 })]);
  expect(asked).toBe(plan.facts.command);
  for (const { facts } of [plan, raised]) expectToMatchSchema('pty-limit.v1.json', facts);
  expect(raised).toMatchObject({
    exitCode: 0,
    changed: true,
    facts: { system_max: 8192, before: { system_max: 4096 } },
  });

  const [kept] = await Promise.all([scene.pty('limit', '--persist'), system.answer({ keep: 8192 })]);
  expect(kept).toMatchObject({ changed: true, facts: { persisted_max: 8192 } });
  expect((await scene.honk(['watchdog', 'pty', 'limit'])).stdout).toContain('sets it to 8192 at boot');
  const [undone] = await Promise.all([scene.pty('limit', '--unpersist'), system.answer({ forget: true })]);
  expect(undone).toMatchObject({ changed: true, facts: { persisted: false } });
  expect(await scene.pty('limit', '--unpersist')).toMatchObject({ exitCode: 0, changed: false });
  expect(
    scene
      .audit()
      .map(({ outcome }) => outcome ?? 'intent')
      .join(),
  ).toBe('intent,done,intent,done,intent,done');
});

test('a cancelled prompt is no error, and the command was shown before it', async ({ scene }) => {
  const system = await underSystemLimit(scene);
  const [{ stdout, stderr, exitCode }, asked] = await Promise.all([
    scene.honk(['watchdog', 'pty', 'limit', '--raise', '--json']),
    system.answer({ exitCode: 126 }),
  ]);
  expect(exitCode).toBe(0);
  expect(JSON.parse(stdout)).toMatchObject({
    status: 'ok',
    changed: false,
    code: 'watchdog.pty.limit.cancelled',
  });
  expect(stderr).toContain(asked);
});

test('on a terminal it asks first', async ({ scene }) => {
  const system = await underSystemLimit(scene);
  const ask = async (reply) => {
    const terminal = honkInTerminal(scene, ['watchdog', 'pty', 'limit', '--raise'], { cols: 160 });
    await terminal.shows(/kernel\.pty\.max=8192[^]*Go ahead\?/);
    terminal.type(`${reply}\r`);
    return terminal;
  };
  const declined = await ask('');
  expect([await declined.exited, system.wasAsked()]).toEqual([0, false]);

  const agreed = await ask('y');
  await system.answer({ max: 8192 });
  await agreed.shows(/raised the limit from 4096 to 8192[^]*--persist/);
  expect(await agreed.exited).toBe(0);
});

test('the command is printed as it would be typed', async ({ scene }) => {
  await underSystemLimit(scene);
  const flags = ['limit', '--raise', '--persist', '--plan'];
  const { stdout } = await scene.honk(['watchdog', 'pty', ...flags]);
  expect(stdout).toContain(`\n  ${(await scene.pty(...flags)).facts.command}\n`);
});
