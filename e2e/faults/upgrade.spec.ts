import { readFileSync, writeFileSync } from 'node:fs';
import { installCopy } from '../support/installation.ts';
import { serveOnLoopback } from '../support/loopback.ts';
import { canDebug } from '../support/scene.ts';
import { expect, test } from '../support/test.ts';

// Removing every file is the worst that an upgrade can do to code that is loaded late.

test('with its files gone, the daemon still serves metrics, posts alerts and releases', async ({ scene }) => {
  const copy = installCopy(scene);
  const hook = await serveOnLoopback(scene, (response) => response.end());
  const metrics = await serveOnLoopback(scene, () => {});
  metrics.close();
  scene.settings(
    `[pty]\nauto_release = ["claude"]\n[integrations]\nwebhook_url = "${hook.url}"\nmetrics_port = ${metrics.port}`,
  );
  const { pid, outdated } = (await scene.startDaemon()).facts;
  expect(outdated).toBe(false);
  copy.remove();

  await scene.holder('gemini', { masters: 9 });
  await expect
    .poll(() => hook.bodies)
    .toMatchObject([{ text: expect.stringContaining('gemini is holding') }]);
  expect(await (await fetch(`${metrics.url}/metrics`)).text()).toContain('honk_suspected_leaks 1');
  if (canDebug) {
    await scene.holder('claude', { masters: 9 });
    await expect.poll(() => scene.audit().at(-1)).toMatchObject({ outcome: 'released' });
  }

  copy.install();
  expect((await scene.pty('daemon', '--status')).facts).toMatchObject({ pid, warnings: [], outdated: true });
  expect(readFileSync(`${scene.state}/pty-daemon.log`, 'utf8')).not.toContain('Cannot find');
});

test('with its files gone, the host keeps its sessions and starts more', async ({ scene, repo }) => {
  const copy = installCopy(scene);
  await repo.run('before');
  const pid = await repo.hostPid();
  copy.remove();

  const worktree = await repo.run('after');
  writeFileSync(`${worktree}/note.txt`, 'written after the upgrade\n');
  expect((await repo.agency(['diff', 'after'])).stdout).toContain('+written after the upgrade');
  const terminal = repo.attach('before');
  await terminal.shows('$');
  terminal.type('echo "$((6 * 7))"\r');
  await terminal.shows('42');
  await repo.agency(['stop', 'after'], { reject: true });
  await repo.agency(['rm', 'after', '--force'], { reject: true });
  expect(await repo.hostPid()).toBe(pid);
});
