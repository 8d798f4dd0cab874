import { mkdirSync } from 'node:fs';
import { execa } from 'execa';
import { startMacApp } from '../support/mac-app.ts';
import { isAlive, isLinux } from '../support/scene.ts';
import { expectToMatchSchema } from '../support/schemas.ts';
import { honkInTerminal, openTerminal } from '../support/terminal.ts';
import { expect, test } from '../support/test.ts';

test.describe('with stand-ins for macOS', () => {
  test.skip(!isLinux, 'a Mac has the real ones');

  test('an app that no debugger can enter leads with restart, which quits and reopens it', async ({
    scene,
  }) => {
    scene.withoutDebugger();
    const app = await startMacApp(scene);
    const shown = await scene.pty('show');
    expect(shown.facts.suspected_leaks[0].remedies).toMatchObject([
      { kind: 'release', available: false },
      { kind: 'restart', available: true, frees: 9 },
      { kind: 'end', available: true },
    ]);
    expect(shown.next[0].run).toEqual(['honk', 'watchdog', 'pty', 'restart', '--pid', String(app.pid)]);
    expect((await scene.pty('restart', '--pid', app.pid, '--plan')).facts.restarted).toHaveLength(1);
    expect(app.noted('asked')).toBeNull();

    scene.env.ELECTRON_RUN_AS_NODE = '1';
    const { facts, exitCode } = await scene.pty('restart', '--pid', app.pid);
    expectToMatchSchema('pty-restart.v1.json', facts);
    expect([exitCode, facts.freed_ptys, await app.exited]).toEqual([0, 9, [0, null]]);
    expect(['asked', 'opened', 'signals'].map(app.noted)).toEqual([String(app.pid), app.bundle, null]);
  });

  test('an app that asks about unsaved work is waited for, and never signalled', async ({ scene }) => {
    const app = await startMacApp(scene, { hasUnsavedWork: true });
    const args = ['watchdog', 'pty', 'restart', '--pid', String(app.pid), '--yes'];
    const terminal = honkInTerminal(scene, args, { cols: 200 });
    await terminal.shows('may be asking about unsaved work');
    expect([await isAlive(app.pid), app.noted('opened')]).toEqual([true, null]);

    app.saveAndQuit();
    expect(await terminal.exited).toBe(0);
    expect(terminal.text()).toContain('Restarted 1 app and freed 9 terminals.');
    expect(['opened', 'signals'].map(app.noted)).toEqual([app.bundle, null]);
    expect(scene.audit().map(({ outcome }) => outcome)).toEqual([undefined, 'waiting', 'restarted']);
  });

  test('an app that does not reopen is reported, with what its quitting freed', async ({ scene }) => {
    const app = await startMacApp(scene, { reopens: false });
    expect(await scene.pty('restart', '--pid', app.pid)).toMatchObject({
      exitCode: 30,
      changed: true,
      facts: { freed_ptys: 9, restarted: [{ summary: expect.stringMatching(/did not reopen.*damaged/) }] },
    });
  });
});

test('an agent in its own terminal is not restarted, but shows how to resume it, before and after its end', async ({
  scene,
}) => {
  const folder = `${scene.home}/it's $HOME \\ here`;
  mkdirSync(folder);
  await scene.holder('gemini', {});
  const env = { HOLD: JSON.stringify({ masters: 9 }) };
  const chat = openTerminal(scene, [process.execPath, `${scene.home}/gemini`], { env, cwd: folder });
  await chat.shows('children');
  const { pid } = chat.child;

  const refused = await scene.pty('restart', '--pid', pid);
  const { resume } = refused.facts.skipped[0];
  expect([refused.exitCode, resume.folder, resume.command]).toEqual([30, folder, 'gemini --resume latest']);
  const pasted = await execa('bash', ['-c', `gemini() { echo "$PWD: $*"; }; ${resume.line}`]);
  expect(pasted.stdout).toBe(`${folder}: --resume latest`);

  for (const flags of [['--plan'], []]) {
    const { stdout } = await scene.honk(['watchdog', 'pty', 'clean', '--pid', String(pid), ...flags]);
    expect(stdout).toContain(resume.line);
  }
  expect(await isAlive(pid)).toBe(false);
});
