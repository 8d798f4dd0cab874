import { existsSync, readFileSync, renameSync, rmSync, statSync } from 'node:fs';
import { removeLiveFolder } from '../support/remove.ts';
import { isAlive } from '../support/scene.ts';
import { expect, test } from '../support/test.ts';
import { until } from '../support/until.ts';

test('a daemon whose state folder is deleted or moved makes it again, and can be stopped', async ({
  scene,
}) => {
  const { pid } = (await scene.startDaemon('--scan-interval', 3600)).facts;
  renameSync(scene.state, `${scene.home}/trash`);
  await until(() => scene.cache());
  expect(statSync(scene.state).mode & 0o777).toBe(0o700);
  expect(readFileSync(`${scene.state}/pty-daemon.pid`, 'utf8')).toBe(`${pid}\n`);
  expect(existsSync(`${scene.state}/history.db`)).toBe(true);
  expect(await scene.startDaemon()).toMatchObject({ changed: false, facts: { pid, warnings: [] } });

  await removeLiveFolder(scene.state);
  expect(await scene.pty('daemon', '--stop')).toMatchObject({ changed: true });
  await expect.poll(() => isAlive(pid)).toBe(false);
  expect(readFileSync(`${scene.state}/pty-daemon.log`, 'utf8')).toMatch(/made it again[^]*Stopped/);
});

test('when a second daemon gets there first, the earlier one gives way', async ({ scene }) => {
  const { pid: earlier } = (await scene.startDaemon()).facts;
  process.kill(earlier, 'SIGSTOP');
  rmSync(scene.state, { recursive: true });
  const { pid: later } = (await scene.startDaemon()).facts;
  process.kill(earlier, 'SIGCONT');

  await expect.poll(() => isAlive(earlier)).toBe(false);
  expect((await scene.pty('daemon', '--status')).facts.pid).toBe(later);
  expect(readFileSync(`${scene.state}/pty-daemon.pid`, 'utf8')).toBe(`${later}\n`);
});
