import { existsSync } from 'node:fs';
import { expect, test } from 'vitest';
import { findRisks, mergeIntoBase, removeAndArchive } from '../../../testing/lifecycle.ts';
import { makeRepository } from '../../../testing/repository.ts';
import { worktreeOf } from '../layout.ts';

const COMMIT = 'echo work >>file; git commit -qam Work';
const NEST = 'git worktree add -qb helper ignored/helper; cd ignored/helper';
const CLONE = 'git clone -q ../../.. ignored/clone; cd ignored/clone';
const SUBMODULE = 'git clone -q . ../library; git submodule -q add ../library; git commit -qm Library';

test.each([
  [
    'a file that the settings hide from git status',
    'git config status.showUntrackedFiles no; touch new',
    /uncommitted/,
  ],
  ['an edit in a nested worktree', `${NEST}; echo work >>file`, /helper has uncommitted/],
  [
    'a detached commit in a nested worktree',
    `${NEST}; git switch -q --detach; ${COMMIT}`,
    /helper has 1 commit/,
  ],
  ['a commit in a nested clone', `${CLONE}; ${COMMIT}`, /clone has 1 commit/],
  ['a stash in a nested clone', `${CLONE}; echo work >>file; git stash -q`, /clone has \d commits/],
  ['commits that undo each other', `${COMMIT}; git revert --no-edit HEAD`, /2 commits not merged/],
  [
    'a detached commit whose folder was deleted',
    `git switch -q --detach; ${COMMIT}; rm -r "$PWD"`,
    /1 commit not merged/,
  ],
  [
    'an edit marked skip-worktree',
    'git update-index --skip-worktree file; echo work >>file',
    /overlook, in file/,
  ],
  [
    'an edit marked unchanged',
    'git update-index --assume-unchanged file; echo work >>file',
    /overlook, in file/,
  ],
  ['a locked worktree', 'git worktree lock .', /locked/],
])('%s is kept', async (_name, script, reason) => {
  const task = await makeRepository().worked('demo', script);
  await expect(removeAndArchive(task, {})).rejects.toThrow(reason);
  expect(existsSync(task.file)).toBe(true);
});

test.each([
  ['a nested worktree whose commit is on its branch', `${NEST}; ${COMMIT}`, ':'],
  ['a nested clone with nothing of its own', CLONE, ':'],
  ['a marked file with no edit', 'git update-index --skip-worktree file .gitignore; rm file', ':'],
  ['a folder that only looks like a checkout', 'mkdir ignored; touch ignored/.git', ':'],
  ['squashed work', `${COMMIT}; ${COMMIT}`, 'git merge -q --squash agency/1-demo; git commit -qm Squash'],
  [
    'squashed work that was changed again',
    COMMIT,
    'git merge -q --squash agency/1-demo; git commit -qm Squash; echo other >file; git commit -qam Rewrite',
  ],
  [
    'a branch that it only looked at',
    'git switch -q --detach',
    `git switch -qc theirs; ${COMMIT}; git switch -q main; git -C .agency/worktrees/1-demo switch -q theirs`,
  ],
  ['work that only origin has merged', COMMIT, 'git update-ref refs/remotes/origin/main agency/1-demo'],
])('%s goes without force', async (_name, script, afterwards) => {
  const { worked, sh } = makeRepository();
  const task = await worked('demo', script);
  sh(afterwards);
  await removeAndArchive(task, {});
  expect(
    sh('ls -A .agency/tasks; git branch --list "agency/*"; ls -A .agency/worktrees; ls .git/worktrees'),
  ).toBe('');
});

test('work added after a squash is unmerged', async () => {
  const { worked, sh } = makeRepository();
  const task = await worked('demo', COMMIT);
  sh('git merge -q --squash agency/1-demo; git commit -qm Squash');
  sh(COMMIT, worktreeOf(task));
  await expect(removeAndArchive(task, {})).rejects.toThrow('not merged into main');
});

test('a clean submodule goes, and one with a commit of its own stays', async () => {
  const { worked, sh } = makeRepository();
  sh(SUBMODULE);
  await removeAndArchive(await worked('clean', 'git submodule -q update --init'), {});
  const task = await worked(
    'ahead',
    `git submodule -q update --init; (cd library; ${COMMIT}); git commit -qam Bump`,
  );
  expect(await mergeIntoBase(task, { isRunning: false })).toEqual([
    expect.stringMatching(/library has 1 commit.* Push/),
  ]);
  expect(await findRisks(task, false)).toEqual([
    `${worktreeOf(task)}/library has 1 commit found nowhere else`,
  ]);
});

test.each([
  ['while the question is open', 'touch second', ':'],
  ['as the agent is stopped', ':', 'touch second'],
])('a file written %s was not accepted, and stays', async (_name, before, atStop) => {
  const { worked, sh } = makeRepository();
  const task = await worked('demo', 'touch first');
  const accepted = await findRisks(task, true);
  sh(before, worktreeOf(task));
  const stopAgent = async () => sh(atStop, worktreeOf(task));
  await expect(removeAndArchive(task, { force: true, accepted, stopAgent })).rejects.toThrow(
    'to first, second',
  );
  expect(existsSync(`${worktreeOf(task)}/second`)).toBe(true);
});

test('force goes no further than the risks that were accepted', async () => {
  const { worked, sh } = makeRepository();
  const task = await worked('demo', COMMIT);
  const accepted = await findRisks(task, false);
  sh('touch new', worktreeOf(task));
  await expect(removeAndArchive(task, { force: true, accepted })).rejects.toThrow('uncommitted');
});

test('a submodule whose files are gone still holds its commit back', async () => {
  const { worked, sh } = makeRepository();
  sh(SUBMODULE);
  const bump = `git submodule -q update --init; (cd library; ${COMMIT}); git commit -qam Bump`;
  const task = await worked('demo', `${bump}; git submodule -q deinit library`);
  await mergeIntoBase(task, { isRunning: false });
  await expect(removeAndArchive(task, {})).rejects.toThrow(/modules.library has 1 commit found nowhere else/);
});

test.each([
  ['a rebase', `${COMMIT}; echo draft >>file; git rebase -q --autostash --exec false HEAD~ || :`],
  ['a merge', `git switch -qc side; ${COMMIT}; git switch -q -; git merge -q --no-ff --no-commit side`],
  ['a rebase', `${NEST}; ${COMMIT}; git rebase -q --exec false HEAD~ || :`],
])('%s that is open refuses a removal, whatever was accepted', async (name, script) => {
  const task = await makeRepository().worked('demo', script);
  const accepted = await findRisks(task, false);
  await expect(removeAndArchive(task, {})).rejects.toThrow(`${name} is unfinished`);
  await expect(removeAndArchive(task, { force: true, accepted })).rejects.toThrow(`${name} is unfinished`);
});
