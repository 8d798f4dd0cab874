import { once } from 'node:events';
import { writeFile } from 'node:fs/promises';
import { createServer } from 'node:net';
import { startLeaker } from '../support/leaker.ts';
import { fdsOf, indexOf, isListening, linkOf, listenersOf, poolUsed } from '../support/procfs.ts';
import { makeFifo, release, releaseAfter } from '../support/release.ts';
import { expect, needsPrivatePool, test } from '../support/test.ts';
import { until } from '../support/until.ts';

test.beforeEach(needsPrivatePool);

const byInspector = (scene, { pid }) => release(scene, ['--route', 'inspector', '--pid', pid]);

async function listenAsDecoy(scene) {
  const decoy = createServer((socket) => {
    decoy.visits++;
    socket.destroy();
  });
  decoy.visits = 0;
  await once(decoy.listen(0, '127.0.0.1'), 'listening');
  scene.onClose(() => decoy.close());
  return Object.assign(decoy, { port: decoy.address().port });
}

test('puts a FIFO at each number, leaves gaps and what is watched, and can do so again', async ({
  scene,
}) => {
  const leaker = await startLeaker(scene, 'Node', 1);
  const [watched] = leaker.fds;
  await leaker.ask('watchNumber', watched);
  const pairs = [await leaker.ask('leakPair', 'both ends'), await leaker.ask('leakPair', 'slave only')];
  const taken = [...pairs.flat(), ...(await leaker.ask('leakWithGaps', 30))];
  const before = fdsOf(leaker.pid);

  const first = await byInspector(scene, leaker);
  expect([first.freed, first.left]).toEqual([32, { watched: 1 }]);
  for (const fd of taken) expect(linkOf(leaker.pid, fd)).toMatch(/fifo \(deleted\)$/);
  const added = fdsOf(leaker.pid).filter((fd) => !before.includes(fd));
  expect(added.filter((fd) => linkOf(leaker.pid, fd).includes('fifo'))).toEqual([]);

  await leaker.ask('leak', 10);
  expect((await byInspector(scene, leaker)).freed).toBe(10);
  expect([poolUsed(), isListening(leaker.pid)]).toEqual([1, false]);
});

test('waits for the thread pool, and leaves what has changed meanwhile', async ({ scene }) => {
  const leaker = await startLeaker(scene, 'Node', 10);
  const [reopened, watched] = leaker.fds;
  const before = [reopened, watched].map((fd) => indexOf(leaker.pid, fd));
  const fifo = makeFifo(scene);
  await leaker.ask('occupyPool', fifo);

  const result = byInspector(scene, leaker);
  await leaker.says('Debugger attached');
  expect(await leaker.ask('reopen', reopened)).toBe(reopened);
  await leaker.ask('watchNumber', watched);
  expect(poolUsed()).toBe(10);
  await writeFile(fifo, '');

  const { freed, left } = await result;
  expect([freed, left]).toEqual([8, { changed: 1, watched: 1 }]);
  expect([reopened, watched].map((fd) => indexOf(leaker.pid, fd))).toEqual(before);
});

test('takes nothing while the thread pool stays busy, and closes the inspector', async ({ scene }) => {
  const leaker = await startLeaker(scene, 'Node', 10);
  await leaker.ask('occupyPool', makeFifo(scene));
  const { exitCode, attempt } = await byInspector(scene, leaker);
  expect([exitCode, attempt.summary]).toEqual([30, expect.stringContaining('never free of file work')]);
  expect([poolUsed(), isListening(leaker.pid)]).toEqual([10, false]);
});

test('closes an inspector that opens late and is then stopped, and takes nothing', async ({ scene }) => {
  const leaker = await startLeaker(scene, 'Node', 10);
  const fifo = makeFifo(scene);
  await leaker.ask('blockOn', fifo);
  await leaker.says('blocked');
  let client;
  const noteClient = (pid) => {
    client = pid;
  };
  const { exitCode, attempt } = await releaseAfter(scene, leaker, noteClient, 'inspector');
  expect([exitCode, attempt.summary]).toEqual([30, expect.stringContaining('has not answered')]);

  // Honk's client is held back, so that it finds an inspector that cannot answer.
  process.kill(client, 'SIGSTOP');
  await writeFile(fifo, '');
  await until(() => isListening(leaker.pid));
  leaker.kill('SIGSTOP');
  process.kill(client, 'SIGCONT');
  await expect.poll(() => listenersOf(leaker.pid)[0].unanswered, 'it tries again').toBeGreaterThan(1);

  leaker.kill('SIGCONT');
  await expect.poll(() => isListening(leaker.pid)).toBe(false);
  expect([poolUsed(), (await leaker.ask('health')).harm]).toEqual([10, '']);
});

test('never connects to another program that has the port, or takes it at the last moment', async ({
  scene,
}) => {
  const decoy = await listenAsDecoy(scene);
  const leaker = await startLeaker(scene, 'Node', 10, { inspectorPort: decoy.port });
  const { skipped } = (await byInspector(scene, leaker)).facts;
  expect(skipped).toMatchObject([{ reason: expect.stringContaining(`has port ${decoy.port}`) }]);
  await once(decoy.close(), 'close');

  const takePort = () => once(decoy.listen(decoy.port, '127.0.0.1'), 'listening');
  const { attempt } = await releaseAfter(scene, leaker, takePort, 'inspector');
  await leaker.says('address already in use');
  expect([attempt.success, decoy.visits, poolUsed()]).toEqual([false, 0, 10]);
});

test('does not signal an agent that has stopped catching SIGUSR1 since the looks', async ({ scene }) => {
  const leaker = await startLeaker(scene, 'Node', 10);
  const { attempt } = await releaseAfter(scene, leaker, () => leaker.ask('stopCatchingSigusr1'), 'inspector');
  expect((await leaker.ask('health')).harm).toBe('');
  expect(attempt.summary).toContain('no longer catches SIGUSR1');
});
