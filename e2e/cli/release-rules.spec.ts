import { startLeaker } from '../support/leaker.ts';
import { indexOf, isCloseOnExec, linkOf, poolUsed, procText } from '../support/procfs.ts';
import { release, releaseAfter } from '../support/release.ts';
import { expect, needsDebugger, needsPrivatePool, test } from '../support/test.ts';
import { until } from '../support/until.ts';

test.beforeEach(needsPrivatePool);
test.beforeEach(() => needsDebugger());

const WAYS_TO_WATCH = ['epoll', 'read', 'write', 'poll', 'poll for a hangup', 'select'];
const indexesOf = ({ pid }, fds) => fds.map((fd) => indexOf(pid, fd));

/** Gives the numbers, once each thread is blocked on its own. */
async function watchEveryWay(leaker, numbers = []) {
  const fds = [];
  for (const [position, how] of WAYS_TO_WATCH.entries()) {
    const { fd, thread } = await leaker.ask('watch', how, ...numbers.slice(position, position + 1));
    const isBlocked = () => !/futex|^0$/.test(procText(leaker.pid, `task/${thread}/wchan`));
    if (thread) await until(isBlocked);
    fds.push(fd);
  }
  return fds;
}

test('leaves stdout, unread output and what is watched, in a second release too', async ({ scene }) => {
  const leaker = await startLeaker(scene, 'Python', 10);
  await leaker.ask('leak_as_stdout');
  const [unread] = await leaker.ask('leak', 1, 'unread');
  const spared = [1, unread, ...(await watchEveryWay(leaker))];
  const before = indexesOf(leaker, spared);
  const left = { stdio: 1, unread: 1, watched: WAYS_TO_WATCH.length, kept: 1 };

  const first = await release(scene, []);
  expect([first.freed, first.left]).toEqual([9, left]);
  // The kernel has restarted the polls by now, and no longer says that they are polls.
  await leaker.ask('leak', 10);
  const second = await release(scene, []);
  expect([second.freed, second.left]).toEqual([10, left]);

  expect(indexesOf(leaker, spared)).toEqual(before);
  expect(await leaker.ask('read', unread)).toBe('last words');
});

test('unread output does not keep what a shell only inherited', async ({ scene }) => {
  const leaker = await startLeaker(scene, 'Python', 0, { name: 'tab-server' });
  await leaker.ask('leak', 40, 'unread');
  const [shell] = await leaker.ask('open_tabs_and_close_all', 1);
  await scene.adopt(shell);
  await until(() => procText(shell, 'comm').trim() === 'bash');

  const { facts, freed, left } = await release(scene, ['--pid', shell]);
  expect([facts.frees, freed, left, poolUsed()]).toEqual([39, 39, { kept: 1 }, 2]);
  const { facts: after } = await scene.pty('show');
  expect(after).toMatchObject({ suspected_leaks: [], kept_ptys: 1, states: { leaked: 1 } });
  expect((await scene.honk(['watchdog', 'pty', 'show'])).stdout).toContain('1 in use, 1 kept by Honk');
});

test('a release that found only unread output is not suggested again, but works once that is read', async ({
  scene,
}) => {
  const leaker = await startLeaker(scene, 'Python', 0);
  const fds = await leaker.ask('leak', 10, 'unread');
  expect((await release(scene, [])).left).toEqual({ unread: 10 });

  const shown = await scene.pty('show');
  const offer = { kind: 'release', available: false, reason: expect.stringContaining('has just tried') };
  expect(shown.facts.suspected_leaks[0].remedies[0]).toMatchObject(offer);
  expect(JSON.stringify(shown.next)).not.toContain('release');

  for (const fd of fds) await leaker.ask('read', fd);
  expect((await release(scene, [])).freed).toBe(9);
});

test('keeps one of each kind, so that every number behaves as it did', async ({ scene }) => {
  const leaker = await startLeaker(scene, 'Python', 0);
  const fds = [];
  for (const kind of ['never opened', 'hung up', 'both ends', 'slave only']) {
    for (const isBlocking of [true, false]) fds.push(...(await leaker.ask('leak', 3, kind, isBlocking)));
  }
  const before = await leaker.ask('describe', fds);

  const { freed, left } = await release(scene, []);
  expect([freed, left]).toEqual([16, { kept: 8 }]);
  expect(await leaker.ask('describe', fds)).toEqual(before);
  expect(fds.filter((fd) => !isCloseOnExec(leaker.pid, fd))).toEqual([]);
});

test('leaves a PTY that is reopened between the looks', async ({ scene }) => {
  const leaker = await startLeaker(scene, 'Python', 10);
  await leaker.ask('keep_reopening');
  const { freed, left } = await release(scene, []);
  expect([freed, left]).toEqual([9, { fresh: 1, kept: 1 }]);
});

test('leaves what is reopened, watched or given to a new process after the last look', async ({ scene }) => {
  const leaker = await startLeaker(scene, 'Python', 20);
  const [reopened, used, ...watched] = leaker.fds.slice(-2 - WAYS_TO_WATCH.length);
  const before = indexesOf(leaker, [reopened, used, ...watched]);

  const { freed, left } = await releaseAfter(scene, leaker, async () => {
    expect(await leaker.ask('reopen', reopened)).toBe(reopened);
    await scene.adopt(await leaker.ask('start_on', used));
    await watchEveryWay(leaker, watched);
  });
  expect(left).toEqual({ changed: 2, watched: watched.length, kept: 1 });
  expect(indexesOf(leaker, [reopened, used, ...watched])).toEqual(before);
  expect(freed).toBe(20 - 3 - watched.length);
});

test('leaves PTYs that another process holds, unless both are named', async ({ scene }) => {
  const leaker = await startLeaker(scene, 'Python', 20);
  const sharer = await leaker.ask('share', leaker.fds.slice(10));
  await scene.adopt(sharer);

  const alone = await release(scene, []);
  expect([alone.facts.frees, alone.freed, alone.left]).toEqual([9, 9, { shared: 10, kept: 1 }]);
  const both = await release(scene, ['--pid', leaker.pid, '--pid', sharer]);
  expect(both.facts.released).toMatchObject([{ success: true }, { success: true }]);
  expect([both.freed, poolUsed()]).toEqual([9, 2]);
  expect(linkOf(sharer, leaker.fds.at(-1))).toMatch(/ptmx$/);
});

test('works with no PTY free', async ({ scene }) => {
  const leaker = await startLeaker(scene, 'Python', 0);
  const held = await leaker.ask('fill_pool');
  expect(held).toBeGreaterThan(500);
  expect((await release(scene, [])).freed).toBe(held - 1);
  expect(await leaker.ask('leak', 1)).toHaveLength(1);
});

for (const [how, shell, measured, remark] of [
  ['directly', [], 29, /carries on$/],
  ['through a pipeline', ['sh', '-c', '"$@" | cat', 'sh'], 0, /comes free when that ends$/],
]) {
  test(`the leaker can run the command itself, ${how}, and pass on every master`, async ({ scene }) => {
    const leaker = await startLeaker(scene, 'Python', 30);
    const output = await leaker.ask('run', [...shell, ...scene.cli, 'watchdog', 'pty', 'release', '--json']);
    expect(JSON.parse(output).facts.released).toMatchObject([
      { pid: leaker.pid, success: true, freed_ptys: measured, summary: expect.stringMatching(remark) },
    ]);
    await expect.poll(poolUsed).toBe(1);
  });
}
