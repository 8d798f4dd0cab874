import { writeFileSync } from 'node:fs';
import { isAlive } from '../support/scene.ts';
import { honkInTerminal } from '../support/terminal.ts';
import { expect, needsDebugger, test } from '../support/test.ts';

const OBSERVER = ['watchdog', 'pty', 'observer'];

test('shows the cache at 80x24, and ends a process only after a yes', async ({ scene }) => {
  const other = await scene.holder('server', { masters: 30 });
  const agent = await scene.holder('gemini', { masters: 12 });
  await scene.startDaemon();
  const terminal = honkInTerminal(scene, OBSERVER);
  const press = (keys, shown) => {
    terminal.type(keys);
    return terminal.shows(shown);
  };
  await terminal.shows(/● daemon[^]*Leaked 42[^]*█[^]*›.*server[^]*\[q\] Quit/);

  await press('\x1b[B', /›.*gemini/);
  await press('\r', 'holds 12 terminals that nothing uses');
  await press(' ', '[k] End');
  await press('k', `End gemini (PID ${agent.pid})?`);
  await press('\r', '[k] End');
  expect(await isAlive(agent.pid)).toBe(true);
  await press('k', '[y] End process');
  await press('y', 'Ended 1 process and freed 12 terminals');
  await press(' ', /Leaked 30[^]*\[k\] End/);
  terminal.type('q');
  expect([await terminal.exited, terminal.screen.buffer.active.type, await isAlive(other.pid)]).toEqual([
    0,
    'normal',
    true,
  ]);
  expect(scene.audit()[0]).toMatchObject({ route: 'observer', pid: agent.pid });
});

test('asks again about a new job, and says when a survivor has gone after all', async ({ scene }) => {
  const agent = await scene.holder('gemini', { masters: 12, exitOnRequest: true });
  await scene.startDaemon();
  const terminal = honkInTerminal(scene, OBSERVER, { cols: 160 });
  await terminal.shows(/›.*gemini +~/);
  terminal.type('k');
  await terminal.shows(/It may be in use[^]*\[y\] End process/);

  await agent.more({ jobs: 1 });
  terminal.type('y');
  await terminal.shows(/would now end as well[^]*\[y\] End process/);
  terminal.type('y');
  await terminal.shows('[F] Force quit');
  agent.finishExiting();
  await terminal.shows(/Ended 1 process and freed 13 terminals[^]*\[any key\] Back/);
});

test('warns of a missing, stale and corrupt cache', async ({ scene }) => {
  const terminal = honkInTerminal(scene, [...OBSERVER, '--no-live']);
  await terminal.shows(/Nothing is watching[^]*no cache yet/);
  await scene.startDaemon();
  await scene.pty('daemon', '--stop');
  for (const [text, warning] of [
    [
      JSON.stringify({ ...scene.cache(), timestamp: new Date(Date.now() - 600_000).toISOString() }),
      'stale: its scan was 10 minutes ago',
    ],
    ['{"timestamp":', 'corrupt'],
  ]) {
    writeFileSync(`${scene.state}/pty-cache.json`, text);
    terminal.type('r');
    await terminal.shows(warning);
  }
  expect(await scene.honk(OBSERVER)).toMatchObject({
    exitCode: 10,
    stderr: expect.stringContaining('needs a terminal'),
  });
});

test('f leads to the gentlest remedy, which frees the pool and leaves the agent answering', async ({
  scene,
}) => {
  needsDebugger();
  const agent = await scene.holder('gemini', { masters: 112 });
  await scene.startDaemon();
  const terminal = honkInTerminal(scene, OBSERVER);
  await terminal.shows(/\[f\] Free 111 terminals….*\[k\] End/);
  terminal.type('f');
  await terminal.shows(/Free 111 terminals from gemini[^]*\[y\] Free 111 terminals/);
  terminal.type('y');
  await terminal.shows(/Freed 111 terminals without ending anything[^]*It was paused for/);
  expect(await agent.more({})).toEqual({ children: [] });
  expect(scene.audit()[1]).toMatchObject({ route: 'observer', outcome: 'released', freed_ptys: 111 });
});
