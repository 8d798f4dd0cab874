import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { expect, vi } from 'vitest';
import { isAlive } from '../../e2e/support/scene.ts';
import { until } from '../../e2e/support/until.ts';
import { liveTest as test } from '../testing/live.ts';
import { launchDetached } from './detached.ts';

/** Starts a service that records its PID, runs `script` and stays. Its time limit passes only when asked. */
function launch({ home }, script) {
  const service = `fs.writeFileSync('${home}/pid', String(process.pid)); setInterval(() => {}, 1000); ${script}`;
  const timers = vi.spyOn(globalThis, 'setTimeout');
  const launched = launchDetached(['-e', service], {});
  const [[passLimit]] = timers.mock.calls;
  timers.mockRestore();
  const readPid = () => Number(readFileSync(`${home}/pid`, { encoding: 'utf8', flag: 'a+' }));
  return { launched, passLimit, readPid };
}

test('a service that does not start in time is ended', async ({ scene }) => {
  const { launched, passLimit, readPid } = launch(scene, '');
  await until(readPid);
  await scene.adopt(readPid());
  passLimit();
  await expect(launched).rejects.toThrow('did not start in time');
  await expect.poll(() => isAlive(readPid())).toBe(false);
});

test('one that has started is never ended for it', async ({ scene }) => {
  const [ping, pong] = [`${scene.home}/ping`, `${scene.home}/pong`];
  const answer = `setInterval(() => fs.existsSync('${ping}') && fs.renameSync('${ping}', '${pong}'), 20)`;
  const { launched, passLimit, readPid } = launch(scene, `${answer}; process.send({ launch: 'started' })`);
  expect(await launched).toBe('started');
  await scene.adopt(readPid());
  passLimit();
  await new Promise(setImmediate);
  writeFileSync(ping, '');
  await expect.poll(() => existsSync(pong)).toBe(true);
});
