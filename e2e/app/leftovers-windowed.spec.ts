// A person may be using whatever has a window, whoever opened it.
import { leftovers, startAgent, treeOf } from '../support/agent.ts';
import { expect, needsLinuxDesktop, test } from '../support/app.ts';
import { startChromium } from '../support/chromium.ts';
import { expectLeftAlone, expectOneLeftover, showToMonitor } from '../support/real-leftovers.ts';
import { needsProgram } from '../support/test.ts';
import { until } from '../support/until.ts';

const WINDOW = 'an app with a window';

test.beforeEach(() => {
  needsLinuxDesktop();
  needsProgram('ss');
});

async function hasWindow(desktop, pid) {
  const { failed } = await desktop.run`xdotool search --onlyvisible --pid ${pid}`;
  return !failed;
}

test('a GTK app that an agent opened is left alone, with the shell that waits for it', async ({
  scene,
  desktop,
}) => {
  const agent = await startAgent(scene);
  const shell = await agent.job('zenity --info --text=shop; exit');
  const app = await until(async () => (await treeOf(shell))[1]);
  await until(() => hasWindow(desktop, app));
  await showToMonitor(scene);
  await agent.quit();

  await expectLeftAlone(scene, [
    [app, `it is ${WINDOW}`],
    [shell, `it runs together with zenity (PID ${app}), ${WINDOW}`],
  ]);
  expect(await hasWindow(desktop, app)).toBe(true);
});

test('Chromium with a window is left alone, and a headless one beside it ends', async ({
  scene,
  desktop,
}) => {
  needsProgram('chromium');
  const agent = await startAgent(scene);
  const windowed = await startChromium(scene, agent, { way: 'connect', headless: false });
  const headless = await startChromium(scene, agent);
  await until(() => hasWindow(desktop, windowed.browser));
  await showToMonitor(scene);
  await agent.quit();

  await expectOneLeftover(scene, headless.script);
  const result = await leftovers(scene, 'clean', '--all', '--yes');
  expect(result).toMatchObject({ exitCode: 0, facts: { ended: [{ pid: headless.script, success: true }] } });
  await expect.poll(headless.processes).toEqual([]);

  const together = expect.stringMatching(
    `^it runs together with .* \\(PID ${windowed.browser}\\), ${WINDOW}$`,
  );
  const [, helper] = await treeOf(windowed.browser);
  const [crashHandler] = await windowed.crashHandlers();
  await expectLeftAlone(scene, [
    [windowed.script, together],
    [helper, together],
    [crashHandler, 'it is a helper that other programs share'],
  ]);

  await windowed.killScript();
  await expectLeftAlone(scene, [[windowed.browser, `it is ${WINDOW}`]]);
  expect(await hasWindow(desktop, windowed.browser)).toBe(true);
});

test('Chromium’s headless shell ends, though its GPU process talks to the display', async ({ scene }) => {
  needsProgram('chromium-headless-shell');
  const agent = await startAgent(scene);
  const shell = await startChromium(scene, agent, { program: 'chromium-headless-shell' });
  await agent.quit();

  await expectOneLeftover(scene, shell.script);
  const result = await leftovers(scene, 'clean', '--all', '--yes');
  expect(result).toMatchObject({ exitCode: 0, facts: { ended: [{ pid: shell.script, success: true }] } });
  expect(await shell.processes()).toEqual([]);
});
