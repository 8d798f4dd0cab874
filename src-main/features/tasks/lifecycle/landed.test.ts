import { expect, test } from 'vitest';
import { makeRepository } from '../../../testing/repository.ts';
import { hasLanded } from './landed.ts';

const WORK = 'echo draft >work; git add work; git commit -qm Draft; echo final >work; git commit -qam Final';
const SQUASH = 'git merge -q --squash agency/1-demo; git commit -qm Landed';
const LATER = 'echo later >>work; git add work; git commit -qm Later';

test.each([
  ['squashed, and built on', WORK, `${SQUASH}; ${LATER}`, true],
  [
    'squashed only at origin',
    WORK,
    `${SQUASH}; git update-ref refs/remotes/origin/main HEAD; git reset -q --hard HEAD^`,
    true,
  ],
  ['merged with git', WORK, 'git merge -q agency/1-demo', true],
  [
    'picked commit by commit',
    WORK,
    'git commit -q --allow-empty -m Aside; git cherry-pick main..agency/1-demo',
    true,
  ],
  ['squashed, and reverted', WORK, `${SQUASH}; git revert --no-edit HEAD`, false],
  ['squashed in part', WORK, 'git cherry-pick agency/1-demo^', false],
  ['not merged', WORK, ':', false],
  ['untouched', ':', LATER, false],
  ['only brought up to date', ':', `${LATER}; git -C .agency/worktrees/1-demo merge -q main`, false],
  ['reset to its base', `${WORK}; git reset -q --hard main`, ':', false],
  ['left without a base', WORK, 'git branch -m trunk', false],
])('a task that is %s', async (_name, work, inBase, expected) => {
  const { worked, sh } = makeRepository();
  const task = await worked('demo', work);
  sh(inBase);
  expect(await hasLanded(task)).toBe(expected);
});
