import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import which from 'which';
import { makeRepository } from '../../../testing/repository.ts';
import { worktreeOf } from '../layout.ts';
import { pushWork } from './push.ts';
import { syncWithBase } from './sync.ts';

const COMMIT = 'echo new >new; git add .; git commit -qm "Add new"';
const ORIGIN =
  'git init -q --bare ../origin.git; git remote add origin "$(cd ../origin.git; pwd)"; git push -q origin main';
const BY_ANOTHER =
  'git clone -qb agency/1-demo ../origin.git ../theirs; cd ../theirs; touch theirs; git add .; git commit -qm Theirs; git push -q';

async function stage(work = COMMIT, remotes = ORIGIN) {
  const repository = makeRepository();
  const task = await repository.worked('demo', work);
  repository.sh(remotes);
  const bin = `${repository.home}/bin`;
  mkdirSync(bin);
  return {
    ...repository,
    task,
    bin,
    inTask: (script) => repository.sh(script, worktreeOf(task)),
    pushed: () => repository.sh('git -C ../origin.git log --format=%s agency/1-demo'),
    push: (pr = false, PATH = `${bin}:${process.env.PATH}`) => pushWork(task, pr, { ...process.env, PATH }),
    gh: (script) => writeFileSync(`${bin}/gh`, `#!/bin/sh\n${script}\n`, { mode: 0o755 }),
  };
}

test('a push says what it left out, and replaces the task’s own commits after a rebase', async () => {
  const { task, push, pushed, sh } = await stage(`${COMMIT}; touch draft`);
  expect(await push()).toMatchObject({
    remote: 'origin',
    pushed: true,
    notes: ['Not committed, and so not pushed: draft.'],
  });
  expect((await push()).pushed).toBe(false);
  sh('git commit -q --allow-empty -m Later');
  await syncWithBase(task, true);
  expect((await push()).notes).toContain('It also has 1 commit of your main that origin/main lacks.');
  expect(pushed()).toBe('Add new\nLater\nBegin');
});

test('another’s commit is never pushed over: not unseen, not once fetched, and not once pulled and dropped', async () => {
  const { push, pushed, sh, inTask } = await stage();
  await push();
  sh(BY_ANOTHER);
  const PULL = 'git pull -q --no-rebase --no-edit origin agency/1-demo';
  for (const script of [
    'git commit -q --amend -m Amended',
    'git fetch -q',
    `${PULL}; git reset -q --hard HEAD^`,
  ]) {
    inTask(script);
    await expect(push()).rejects.toThrow('has commits that this task lacks');
  }
  inTask(PULL);
  await push();
  expect(pushed()).toContain('Theirs');
});

test.each([
  ['no remote', COMMIT, ':', 'git remote add origin URL'],
  ['two remotes', COMMIT, 'git remote add a ../a; git remote add b ../b', 'remote.pushDefault'],
  ['a remote that is gone', COMMIT, 'git remote add a ../gone', 'git ls-remote failed'],
  [
    'a hook, with what it printed',
    COMMIT,
    `${ORIGIN}; printf '#!/bin/sh\necho 2 tests failed; exit 1' >.git/hooks/pre-push; chmod +x .git/hooks/*`,
    '2 tests failed',
  ],
  ['only uncommitted work', 'touch new', ORIGIN, 'honk agency commit 1-demo'],
  [
    'an open merge',
    `${COMMIT}; git rev-parse HEAD >$(git rev-parse --git-dir)/MERGE_HEAD`,
    ORIGIN,
    'a merge is unfinished',
  ],
])('a push is refused for %s', async (_name, work, remotes, words) => {
  await expect((await stage(work, remotes)).push()).rejects.toThrow(words);
});

test('a remote that is named by a relative path is found, and the pre-push hook sees the task’s files', async () => {
  const hook = `printf '#!/bin/sh\ntest -f new' >.git/hooks/pre-push; chmod +x .git/hooks/pre-push`;
  const { push, pushed } = await stage(COMMIT, `${ORIGIN}; git remote set-url origin ../origin.git; ${hook}`);
  await push();
  expect(pushed()).toBe('Add new\nBegin');
});

test('without gh, nothing is pushed for a pull request', async () => {
  const { push, pushed, bin } = await stage();
  symlinkSync(which.sync('git'), `${bin}/git`);
  await expect(push(true, bin)).rejects.toThrow('needs gh');
  expect(pushed).toThrow();
});

test('a pull request is opened once, and a failure says that the branch is pushed', async () => {
  const { push, gh, home } = await stage();
  gh(`echo "$@" >${home}/asked; echo https://example.org/pull/7`);
  expect((await push(true)).url).toBe('https://example.org/pull/7');
  expect(readFileSync(`${home}/asked`, 'utf8')).toContain('--head=agency/1-demo --base=main --title=Add new');
  gh('printf "a pull request for the branch already exists:\\nhttps://example.org/pull/7\\n" >&2; exit 1');
  expect((await push(true)).url).toBe('https://example.org/pull/7');
  gh('echo "Log in at https://example.org/login" >&2; exit 4');
  await expect(push(true)).rejects.toThrow(
    'agency/1-demo is on origin, but gh opened no pull request: Log in',
  );
});
