import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { setTimeout as delay } from 'node:timers/promises';
import { expect } from 'vitest';
import { isAlive } from '../../e2e/support/scene.ts';
import { until } from '../../e2e/support/until.ts';
import { liveTest as test } from '../testing/live.ts';
import { launchDetached } from './detached.ts';

const LIMIT_MS = 500;

/** Starts a service that records its PID, runs `script` and stays. */
async function launch(scene, script) {
  const file = `${scene.home}/pid`;
  const service = `fs.writeFileSync('${file}', String(process.pid)); setInterval(() => {}, 1000); ${script}`;
  const outcome = launchDetached(['-e', service], {}, LIMIT_MS).catch(({ message }) => message);
  const pid = await until(() => Number(readFileSync(file, { encoding: 'utf8', flag: 'a+' })));
  await scene.adopt(pid);
  return { outcome: await outcome, pid };
}

test('a service that neither starts nor works is ended', async ({ scene }) => {
  const { outcome, pid } = await launch(scene, '');
  expect(outcome).toMatch(new RegExp(`^it did not start within .* s, and PID ${pid} is idle$`));
  await expect.poll(() => isAlive(pid)).toBe(false);
});

test('one that works for longer than the limit starts, and is never ended for it', async ({ scene }) => {
  const [ping, pong] = [`${scene.home}/ping`, `${scene.home}/pong`];
  const work = `while (performance.now() < ${3 * LIMIT_MS});`;
  const answer = `setInterval(() => fs.existsSync('${ping}') && fs.renameSync('${ping}', '${pong}'), 20)`;
  const { outcome } = await launch(scene, `${work} ${answer}; process.send({ launch: 'started' })`);
  expect(outcome).toBe('started');
  await delay(2 * LIMIT_MS); // Nothing must happen, and so there is no event to wait for.
  writeFileSync(ping, '');
  await expect.poll(() => existsSync(pong)).toBe(true);
});
