import { existsSync } from 'node:fs';
import { execa } from 'execa';
import { callRpc } from '../../src-main/system/rpc-client.ts';
import { APP_SCRIPT, ELECTRON, expect, launchApp, test } from '../support/app.ts';
import { KILLS, randomMoments } from '../support/chance.ts';
import { needsPrivatePool } from '../support/test.ts';

test.beforeEach(needsPrivatePool);
test.describe.configure({ timeout: 600_000 });

async function countElectrons() {
  return (await execa('ps', ['-e', '-o', 'comm='])).stdout.match(/electron/g)?.length ?? 0;
}

test(`the app, ${KILLS} times: no torn cache, no stray process, and its sessions live on`, async ({
  scene,
  repo,
}) => {
  await repo.run('feat');
  await scene.holder('gemini', { masters: 9 });
  for (const moment of randomMoments(KILLS, 1200)) {
    const app = scene.spawn(ELECTRON, [APP_SCRIPT, '--no-sandbox']);
    await moment();
    app.kill('SIGKILL');
    expect(await app.exited).toEqual([null, 'SIGKILL']);
    if (existsSync(`${scene.state}/pty-cache.json`)) expect(scene.cache().states.leaked).toBe(9);
  }
  await expect.poll(countElectrons).toBe(0);
  const { page } = await launchApp(scene);
  await expect(page.getByRole('heading', { level: 1 })).toContainText('gemini');
  expect(scene.cache().warnings).toEqual([]);
  expect(['running', 'idle']).toContain(await repo.statusOf('feat'));
});

// Without Playwright attached, which can wait for ever on a page that died while it was connecting.
test(`the renderer, ${KILLS} times: the app watches on, and its dashboard opens again`, async ({ scene }) => {
  scene.spawn(ELECTRON, [APP_SCRIPT, '--no-sandbox']);
  const renderers = async () => {
    const { stdout } = await execa('ps', ['-eL', '-o', 'pid=,comm=']);
    return [...stdout.matchAll(/(\d+) Compositor$/gm)].map(([, pid]) => Number(pid));
  };
  const killed = [];
  const reopened = async () => {
    await callRpc(`${scene.state}/app.sock`, 'open').catch(() => {}); // It may not be listening yet.
    return (await renderers()).filter((pid) => !killed.includes(pid));
  };
  for (const moment of randomMoments(KILLS, 200)) {
    await expect.poll(reopened).not.toEqual([]);
    await moment();
    for (const pid of await reopened()) {
      process.kill(pid, 'SIGKILL');
      killed.push(pid);
    }
  }
  await expect.poll(reopened).toHaveLength(1);
  await scene.holder('gemini', { masters: 9 });
  await expect.poll(() => scene.cache().states.leaked).toBe(9);
  expect(killed.length).toBeGreaterThanOrEqual(KILLS);
});
