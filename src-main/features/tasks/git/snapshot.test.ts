import { readFileSync, writeFileSync } from 'node:fs';
import { expect, onTestFinished, test, vi } from 'vitest';
import { DAY_MS } from '../../../contract/units.ts';
import { stateFile } from '../../../system/paths.ts';
import { makeRepository } from '../../../testing/repository.ts';
import { Git } from './git.ts';
import { History, pathsChangedInEach } from './history.ts';
import { isKept, keepFiles } from './kept.ts';
import { nestedWork, restoreFiles, snapshotOf } from './snapshot.ts';

test('a snapshot has a new file outside a sparse checkout’s cone, and keeps those that it leaves out', async () => {
  const { root, sh } = makeRepository();
  sh('mkdir in out; touch in/a out/b; git add .; git commit -qm More; git sparse-checkout set in');
  sh('mkdir far; touch far/new');
  const git = new Git(root);
  await restoreFiles(git, 'HEAD', []);
  expect(sh(`git diff --name-status HEAD ${await snapshotOf(git)}`)).toBe('A\tfar/new');
});

test('edits inside a submodule are work that no commit here can hold, and a moved pointer is not', async () => {
  const { root, sh } = makeRepository();
  sh('git clone -q . ../lib; git submodule -q add ../lib "a lib"; git commit -qm Lib');
  sh('git -C "a lib" commit -q --allow-empty -m Newer');
  expect(await nestedWork(new Git(root))).toEqual([]);
  sh('echo edit >>"a lib/file"');
  expect(await nestedWork(new Git(root))).toEqual(['a lib']);
});

test('kept files go after 30 days, and not for a clock that has only just jumped', async () => {
  const { root, sh } = makeRepository();
  const git = new Git(root);
  const keep = async (name) => {
    sh(`touch ${name}`);
    return keepFiles(git, await snapshotOf(git), 'HEAD');
  };
  const old = await keep('old');
  vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + 40 * DAY_MS });
  onTestFinished(() => vi.useRealTimers());
  const recent = await keep('recent');
  expect(await isKept(git, old)).toBe(true);

  const clock = JSON.parse(readFileSync(stateFile('clock'), 'utf8'));
  writeFileSync(stateFile('clock'), JSON.stringify({ ...clock, probation_ms: DAY_MS }));
  await keep('next');
  expect([await isKept(git, old), await isKept(git, recent)]).toEqual([false, true]);
});

test('many commits are counted and compared at once, also with no history in common', async () => {
  const { root, sh } = makeRepository();
  const git = new Git(root);
  const first = sh('git rev-parse HEAD');
  const second = sh('touch "a b"; git add .; git commit -qm Second; git rev-parse HEAD');
  const apart = sh('git commit-tree -m Apart HEAD^{tree}');
  const history = await History.read(git, [first, second, apart]);
  expect([
    history.count(second, [first]),
    history.count(second, [apart]),
    history.count(first, [second]),
  ]).toEqual([1, 2, 0]);

  const steps = [
    { from: first, to: second },
    { from: second, to: apart },
    { from: first, to: apart },
  ];
  expect((await pathsChangedInEach(git, steps)).map((files) => [...files])).toEqual([['a b'], [], ['a b']]);
  await expect(pathsChangedInEach(git, [{ from: first, to: '0'.repeat(40) }])).rejects.toThrow();
});

test('a script gives each list of arguments its own output, or null where it failed', async () => {
  const git = new Git(makeRepository().root);
  const lists = [["it's $HOME"], ['no'], [''], ['a\nb'], ['last']];
  expect(await git.forEach('test "$1" != no && printf %s "$1"', lists)).toEqual([
    "it's $HOME",
    null,
    '',
    'a\nb',
    'last',
  ]);
  await expect(git.forEach('kill -9 $$', [['one']])).rejects.toThrow('SIGKILL');
});
