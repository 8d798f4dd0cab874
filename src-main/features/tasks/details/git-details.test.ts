import { expect, test } from 'vitest';
import { mergeIntoBase } from '../../../testing/lifecycle.ts';
import { makeRepository } from '../../../testing/repository.ts';
import { syncWithBase } from '../finishing/sync.ts';
import { Git } from '../git/git.ts';
import { worktreeOf } from '../layout.ts';
import { summarise } from '../lifecycle/summary.ts';
import { NO_GIT_DETAILS, readGitDetails } from './git-details.ts';

const line = (number, text) => `sed -i.old '${number}s/.*/${text}/' file; rm file.old`;
async function read(root, tasks, status = 'stopped') {
  const summaries = tasks.map((task) => summarise(task, { status }));
  const details = await readGitDetails(new Git(root), tasks[0].repository, summaries);
  return summaries.map((each) => details.get(each) ?? NO_GIT_DETAILS);
}
const brief = ({ ahead, behind, uncommitted, conflicts, unfinished }) =>
  `+${ahead} -${behind} ~${uncommitted} ${conflicts} ${unfinished ?? ''}`.trim();

test('each task’s counts and conflicts are its own, and uncommitted work is foreseen too', async () => {
  const { root, sh, worked, create } = makeRepository();
  const tasks = [
    await worked('untouched'),
    await worked('committed', `${line(20, 'task')}; git commit -qam One; git commit -q --allow-empty -m Two`),
    await worked('edited', line(20, 'task')),
    await worked('beside', `${line(1, 'task')}; touch "it's new"`),
    await worked('both-add', 'echo task >"a b"'),
    await worked('taken-back', `${line(20, 'task')}; git commit -qam One; git checkout -q HEAD^ file`),
    await worked('deleted', `${line(20, 'task')}; git commit -qam One; rm -rf "$PWD"`),
    await worked('broken', 'echo nonsense >$(git rev-parse --git-dir)/index'),
    await create('draft'),
    await worked('removes', 'rm file; ln -s elsewhere "a b"'),
  ];
  sh(`${line(20, 'base')}; git commit -qam One; echo base >"a b"; git add "a b"; git commit -qm Two`);
  tasks.push(await worked('fresh', 'git commit -q --allow-empty -m Own'));
  const before = sh('git count-objects -v; git for-each-ref');
  expect((await read(root, tasks)).map(brief)).toEqual([
    '+0 -2 ~0',
    '+2 -2 ~0 file',
    '+0 -2 ~1 file',
    '+0 -2 ~2',
    '+0 -2 ~1 a b',
    '+1 -2 ~1',
    '+1 -2 ~0 file',
    '+0 -2 ~0',
    '+0 -0 ~0',
    '+0 -2 ~2 file',
    '+1 -0 ~0',
  ]);
  expect(sh('git count-objects -v; git for-each-ref')).toBe(before);
  expect(sh('git status --porcelain', worktreeOf(tasks[4]))).toBe('?? "a b"');
});

test.each(['merge', 'rebase'])(
  'an open %s conflicts until the markers are gone, staged or not',
  async (command) => {
    const { root, sh, worked } = makeRepository();
    const task = await worked('demo', 'echo task >file; git commit -qam Task');
    sh('echo base >file; git commit -qam Base');
    await syncWithBase(task, command === 'rebase');
    expect((await read(root, [task])).map(brief)).toEqual([`+1 -1 ~1 file ${command}`]);
    sh('echo both >file', worktreeOf(task));
    expect(await read(root, [task])).toMatchObject([{ conflicts: [], unfinished: command }]);
  },
);

test('what was squashed is not ahead, and does not conflict with what came after', async () => {
  const { root, sh, worked } = makeRepository();
  const task = await worked('demo', 'echo one >file; git commit -qam One');
  await mergeIntoBase(task, { squash: true, message: 'Squash' });
  expect((await read(root, [task], 'merged')).map(brief)).toEqual(['+0 -1 ~0']);
  sh('echo two >file; git commit -qam Two', worktreeOf(task));
  expect((await read(root, [task])).map(brief)).toEqual(['+1 -1 ~0']);
});
