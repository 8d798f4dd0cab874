import { existsSync } from 'node:fs';
import { execa } from 'execa';
import { APP_SCRIPT, ELECTRON, expect, launchApp, test } from '../support/app.ts';
import { randomMoments } from '../support/chance.ts';
import { until } from '../support/scene.ts';
import { needsPrivatePool } from '../support/test.ts';

test.beforeEach(needsPrivatePool);
test.describe.configure({ timeout: 600_000 });

test('the app, 50 times: no torn cache, no stray process, and its sessions live on', async ({
  scene,
  repo,
}) => {
  await repo.run('feat');
  await scene.holder('gemini', { masters: 9 });
  for (const moment of randomMoments(50, 1200)) {
    const app = scene.spawn(ELECTRON, [APP_SCRIPT, '--no-sandbox']);
    await moment();
    app.kill('SIGKILL');
    expect(await app.exited).toEqual([null, 'SIGKILL']);
    if (existsSync(`${scene.state}/pty-cache.json`)) expect(scene.cache().states.leaked).toBe(9);
  }
  await expect.poll(async () => (await execa('ps', ['-e', '-o', 'comm='])).stdout).not.toContain('electron');
  const { page } = await launchApp(scene);
  await expect(page.getByRole('heading', { level: 1 })).toContainText('gemini');
  expect(scene.cache().warnings).toEqual([]);
  expect(['running', 'idle']).toContain(await repo.statusOf('feat'));
});

test('the renderer, 50 times: the app watches on, and its dashboard opens again', async ({ scene }) => {
  const { app } = await launchApp(scene);
  const renderer = () =>
    app.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0]?.webContents.getOSProcessId());
  for (const moment of randomMoments(50, 200)) {
    const pid = await until(renderer);
    await moment();
    process.kill(pid, 'SIGKILL');
    await until(async () => (await renderer()) !== pid);
    await app.evaluate((electron) => electron.app.emit('activate'));
  }
  await scene.holder('gemini', { masters: 9 });
  const heading = () =>
    app.evaluate(({ BrowserWindow }) =>
      BrowserWindow.getAllWindows()[0].webContents.executeJavaScript('document.body.innerText'),
    );
  await expect.poll(heading).toContain('gemini is holding 9');
  const { stdout } = await execa('ps', ['-e', '-o', 'args=']);
  expect(stdout.match(/--type=renderer/g).length).toBeLessThanOrEqual(2);
});
