import { expect, test } from 'vitest';
import { makeRepository } from '../../testing/repository.ts';
import { worktreeOf } from '../layout.ts';
import { previewMerge } from './merge-plan.ts';
import { mergeTask } from './merge.ts';
import { updateRecord } from './record.ts';

const COMMIT = 'echo work >>file; echo new >new; git add .; git commit -qm Work';
const MOVE_ON = 'touch other; git add other; git commit -qm Other';
const STATE = 'git for-each-ref; git status --porcelain --ignored; git diff HEAD; cat .agency/tasks/*';
const merge = (task, squash = false) => mergeTask(task, { squash, isRunning: false });

test.each([
  ['a fast-forward', ':', false, 'Work\nBegin'],
  ['a merge commit', MOVE_ON, false, 'Merge agency/1-demo: demo\nOther\nBegin'],
  ['a squash', MOVE_ON, true, 'demo\nOther\nBegin'],
])('%s keeps the edits beside it, and is made only once', async (_name, script, squash, subjects) => {
  const { worked, find, sh } = makeRepository();
  const task = await worked('demo', COMMIT);
  sh(`${script}; echo mine >>.gitignore; git add .gitignore`);
  await merge(task, squash);
  expect(await merge(find('demo'), squash)).toEqual([
    'main had already been given its work, so no commit was made.',
  ]);
  expect(sh('git log --first-parent --format=%s')).toBe(subjects);
  expect(sh('cat new; git status --porcelain -uno')).toBe('new\nM  .gitignore');
  expect(find('demo').status).toBe('merged');
});

test('a base that is not checked out moves, and the checkout stays as it is', async () => {
  const { worked, sh } = makeRepository();
  const task = await worked('demo', `git switch -qc own; ${COMMIT}`);
  sh('git switch -qc feature');
  expect(await merge(task)).toEqual([expect.stringContaining('had left agency/1-demo')]);
  expect(sh('git show main:new; git branch --show-current; ls')).toBe('new\nfeature\nfile');
});

test.each([
  ['a conflict', COMMIT, 'echo mine >>file; git commit -qam Mine', /conflicts with main in file/],
  ['uncommitted work', `${COMMIT}; touch draft`, ':', /uncommitted changes to draft/],
  ['no commits', ':', MOVE_ON, /has no commits/],
  [
    'an edit in the way',
    COMMIT,
    'git config merge.autoStash true; echo mine >>file',
    /overwrite your changes to file/,
  ],
  ['an untracked file in the way', COMMIT, 'echo mine >new', /overwrite your changes to new/],
  [
    'an ignored file in the way',
    'echo x >ignored; git add -f ignored; git commit -qm Work',
    'echo mine >ignored',
    /overwrite your changes to ignored/,
  ],
  ['a folder in the way', COMMIT, 'mkdir new; echo mine >new/draft', /was not merged/],
  ['a lock', COMMIT, 'touch .git/index.lock', /locked by .*index\.lock/],
  [
    'a merge under way',
    COMMIT,
    `git switch -qc side; ${MOVE_ON}; git switch -q main; git merge -q --no-ff --no-commit side`,
    /another merge is under way/,
  ],
  ['a rebase of the base', COMMIT, `${MOVE_ON}; git rebase -q --exec false HEAD~ || :`, /in a rebase/],
  [
    'a worktree that left its commits behind',
    `${COMMIT}; git switch -q --detach main`,
    ':',
    /has left agency\/1-demo/,
  ],
])('%s is refused, with nothing changed', async (_name, inTask, inCheckout, reason) => {
  const { worked, sh } = makeRepository();
  const task = await worked('demo', inTask);
  sh(inCheckout);
  const before = sh(STATE);
  await expect(merge(task)).rejects.toThrow(reason);
  expect(sh(STATE)).toBe(before);
});

test('a preview counts what the base lacks, and no later commit goes in on its word', async () => {
  const { worked, find, sh } = makeRepository();
  const task = await worked('demo', COMMIT);
  const { tip, ...counts } = await previewMerge(task);
  expect(counts).toEqual({ commits: 1, files: 2 });
  sh(MOVE_ON, worktreeOf(task));
  await expect(mergeTask(task, { tip, isRunning: false })).rejects.toThrow('commits have changed');

  await merge(task);
  expect(await previewMerge(find('demo'))).toMatchObject({ commits: 0 });
  sh('echo more >>file; git commit -qam More', worktreeOf(task));
  expect(await previewMerge(find('demo'))).toMatchObject({ commits: 1, files: 1 });
  sh('echo mine >>file');
  await expect(previewMerge(find('demo'))).rejects.toThrow('overwrite your changes to file');
});

test('a filter that fails is said to have left files missing, and the next merge restores them', async () => {
  const { worked, sh } = makeRepository();
  const task = await worked('demo', COMMIT);
  sh('echo "file filter=far" >.git/info/attributes');
  sh(
    'git config filter.far.required true; git config filter.far.clean cat; git config filter.far.smudge false',
  );
  await expect(merge(task)).rejects.toThrow(/could not be put back .* merge again/);
  sh('git config filter.far.smudge cat');
  await merge(task);
  expect(sh('tail -1 file; git status --porcelain -uno')).toBe('work');
});

test('a merge that was cut short is put back, except where a person has edited since', async () => {
  const { worked, sh, root } = makeRepository();
  const task = await worked('demo', COMMIT);
  updateRecord(task, {
    merging: { checkout: root, from: sh('git rev-parse main'), to: sh('git rev-parse agency/1-demo') },
  });
  sh('echo new >new; echo mine >file; touch .git/index.lock');
  await expect(merge(task)).rejects.toThrow('overwrite your changes to file in');
  expect(sh('cat file; git status --porcelain -- . ":!.agency"')).toBe('mine\n M file');
});
