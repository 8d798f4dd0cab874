import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import manifest from '../../package.json' with { type: 'json' };
import { answers, leftovers, startAgent, treeOf } from '../support/agent.ts';
import { chooseFromMenu, launchApp, needsLinuxDesktop, test as appTest } from '../support/app.ts';
import { connectMcp } from '../support/mcp.ts';
import { canDebug, isAlive, isLinux } from '../support/scene.ts';
import { expectToHavePassed, runSelfTest } from '../support/self-test.ts';
import { useStandInManager } from '../support/service.ts';
import { expect, test } from '../support/test.ts';

const INSTALLS = process.env.HONK_TEST_INSTALLS;
/** Node takes this, and Electron would die of it. */
const NODE_OPTIONS = '--openssl-legacy-provider';

async function expectWorkingRoutes(scene) {
  const agent = await scene.holder('gemini', {}, [], { NODE_OPTIONS: '--inspect-port=0' });
  for (const [route, freed] of [['inspector', 9], ...(canDebug ? [['debugger', 8]] : [])]) {
    await agent.more({ masters: 9 });
    expect((await scene.pty('release', '--route', route)).facts.freed_ptys).toBe(freed);
  }
  agent.stdin.end();
  expect(await agent.exited).toEqual([0, null]);
}

async function expectLeftoverEnded(scene) {
  const agent = await startAgent(scene, 'claude', 'blog');
  const { pids, port } = await agent.devServer();
  await agent.quit();
  expect(await answers(port)).toBe(true);
  expect(await leftovers(scene, 'clean', '--port', port)).toMatchObject({ exitCode: 0, changed: true });
  expect(await answers(port)).toBe(false);
  expect(await treeOf(...pids)).toEqual([]);
}

async function expectWorkingCli(scene, repo) {
  scene.env.NODE_OPTIONS = NODE_OPTIONS;
  expect(await scene.honk(['--version'])).toMatchObject({
    exitCode: 0,
    stdout: manifest.version,
    stderr: '',
  });
  await expectWorkingRoutes(scene);
  await expectLeftoverEnded(scene);
  const agent = await scene.abandoned('gemini', { masters: 9 });
  const { facts, links } = await scene.pty('show');
  expect(facts.suspected_leaks).toMatchObject([{ pid: agent.pid }]);
  expect(existsSync(fileURLToPath(links[0].href))).toBe(true);
  expect((await scene.pty('clean')).facts.freed_ptys).toBe(9);
  expect((await scene.startDaemon()).facts).toMatchObject({ running: true, warnings: [] });
  await scene.pty('daemon', '--stop');

  const hook = `#!/bin/sh\necho "[$NODE_OPTIONS|$ELECTRON_RUN_AS_NODE]" > '${scene.home}/hook-saw'\n`;
  writeFileSync(`${repo.root}/.git/hooks/post-checkout`, hook, { mode: 0o755 });
  await repo.run('feat');
  expect(readFileSync(`${scene.home}/hook-saw`, 'utf8')).toBe(`[${NODE_OPTIONS}|]\n`);
  const terminal = repo.attach('feat');
  await terminal.shows('$');
  terminal.type('echo "$((6 * 7))[$ELECTRON_RUN_AS_NODE]"\r');
  await terminal.shows('42[]');
  terminal.type('echo "[$NODE_OPTIONS|$(env | grep -c HONK_ASIDE)]"\r');
  await terminal.shows(`[${NODE_OPTIONS}|0]`);

  const status = await (await connectMcp(scene)).call('status');
  expect(status.summary).toContain('There is room for more terminals');
  if (!isLinux) return;
  useStandInManager(scene, { alsoOnPath: [scene.env.PATH] });
  await expectWorkingService(scene);
}

async function expectWorkingService(scene) {
  const { facts } = await scene.pty('daemon', '--install');
  expect(facts).toMatchObject({
    running: true,
    warnings: [],
    service: { pid: facts.pid, runs_this_copy: true },
  });
  await scene.pty('daemon', '--uninstall');
}

for (const source of ['pack', 'git']) {
  test(`the CLI installed from ${source} frees a leak, ends a leftover and runs a task`, async ({
    scene,
    repo,
  }) => {
    scene.cli = [`${INSTALLS}/${source}/bin/honk`];
    await expectWorkingCli(scene, repo);
    expect(
      readdirSync(`${INSTALLS}/${source}/lib/node_modules/honk-watchdog/node_modules`).join(),
    ).not.toMatch(/electron|react|vite/);
  });
}

test('the npm package passes its self-test', async ({ scene }) => {
  scene.cli = [`${INSTALLS}/pack/bin/honk`];
  const result = await runSelfTest(scene);
  expectToHavePassed(result);
  expect(result.facts.setting[0]).toContain('the npm package, on Node');
});

appTest('the packaged app ends a leak, and installs a CLI that needs no Node', async ({ scene, repo }) => {
  needsLinuxDesktop();
  const agent = await scene.holder('gemini', { masters: 30 }, [], { NODE_OPTIONS: '--inspect-port=0' });
  const { page, errors } = await launchApp(scene, {
    executablePath: `${INSTALLS}/the app/honk-app`,
    args: [],
  });
  await chooseFromMenu(page, 'End…');
  await page.getByRole('button', { name: 'End process' }).click();
  await expect(page.getByRole('dialog')).toContainText('freed 30 terminals');
  expect(await agent.exited).toEqual([null, 'SIGTERM']);
  await page.keyboard.press('Escape');
  await page.screenshot({ path: 'test-results/screens/packaged.png' });

  await page.getByRole('button', { name: 'Install command' }).click();
  await expect(page.getByText(`Installed ${scene.home}/.local/bin/honk`)).toBeVisible();
  await page.getByRole('button', { name: 'Settings' }).click();
  await page.getByRole('button', { name: 'Run self-test' }).click();
  await expect(page.getByRole('dialog')).toContainText('The self-test passed', { timeout: 60_000 });
  await page.keyboard.press('Escape');
  scene.cli = [`${scene.home}/.local/bin/honk`];
  expect((await scene.honk(['--version'], { env: { PATH: '/nowhere' } })).stdout).toMatch(/^\d+\.\d+/);
  expect(errors).toEqual([]);

  const { pid } = (await scene.pty('daemon', '--status')).facts;
  // The page may be gone before the click is acknowledged.
  await page
    .getByRole('button', { name: 'Quit Honk' })
    .click()
    .catch(() => {});
  await expect.poll(() => isAlive(pid)).toBe(false);
  await expectWorkingCli(scene, repo);

  // An AppImage's runtime sets these two, and its binary is somewhere else after each start.
  const image = `${scene.home}/Honk.AppImage`;
  writeFileSync(image, `#!/bin/sh\nexec '${INSTALLS}/the app/honk-app' "$@"\n`, { mode: 0o755 });
  Object.assign(scene.env, { APPDIR: `${INSTALLS}/the app`, APPIMAGE: image });
  expect((await scene.pty('daemon', '--install', '--plan')).facts.plan.text).not.toContain(INSTALLS);
  await expectWorkingService(scene);
  delete scene.env.APPDIR;

  expect((await scene.honk(['app'])).stdout).toBe('Started the app.');
  await scene.adopt((await scene.pty('daemon', '--status')).facts.pid);
});
