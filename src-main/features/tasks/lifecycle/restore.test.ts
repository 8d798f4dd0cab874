import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { expect, onTestFinished, test, vi } from 'vitest';
import { DAY_MS } from '../../../contract/units.ts';
import { findRisks, mergeIntoBase, removeAndArchive } from '../../../testing/lifecycle.ts';
import { makeRepository } from '../../../testing/repository.ts';
import { worktreeOf } from '../layout.ts';
import { Archive } from '../removed/archive.ts';
import { expireArchives, listRemoved } from '../removed/listing.ts';
import { putAway } from '../removed/put-away.ts';
import { ensureWorktree } from '../worktrees/checkout.ts';
import { openRepository } from './known-projects.ts';
import { readRecord, updateRecord } from './record.ts';
import { restoreFromArchive } from './restore.ts';
import { gitFor } from './task.ts';

const COMMIT = 'echo work >>file; git commit -qam Work';
const SUBMODULE = 'git clone -q . ../library; git submodule -q add ../library; git commit -qm Library';
const IGNORE = String.raw`printf '.env\n*.db\nnode_modules/\ntarget/\n' >>.git/info/exclude`;
const PRUNE = 'git reflog expire --expire=now --all; git gc -q --prune=now';
const STATE = `git rev-parse HEAD; git status --porcelain --branch --ignored; git diff --cached
  find . -name .git -prune -o -type f -exec cksum {} + | sort`;

async function stage(script, before = ':') {
  const repository = makeRepository();
  repository.sh(`${IGNORE}; ${before}`);
  const task = await repository.worked('demo', script);
  return {
    ...repository,
    task,
    inTask: (more) => repository.sh(more, worktreeOf(task)),
    removeAsInApp: async () =>
      removeAndArchive(task, { force: true, accepted: await findRisks(task, false) }),
    restore: (from = repository.root) => restoreFromArchive(openRepository(from), { slug: 'demo' }),
    removed: () => listRemoved(openRepository(repository.root)),
  };
}

test('a removal keeps what exists nowhere else, and only that', async () => {
  const own =
    'echo secret >.env; echo rows >dev.db; mkdir -p ignored deploy/target; touch ignored/notes deploy/target/.env';
  const folders = 'node_modules/a target ignored/node_modules ignored/cache .venv';
  const rebuilt = `mkdir -p ${folders}; touch node_modules/a/x target/x ignored/node_modules/x ignored/cache/CACHEDIR.TAG; echo '*' >.venv/.gitignore`;
  const { task, sh } = await stage(`${own}; ${rebuilt}`);
  const { kept } = await removeAndArchive(task, {});
  expect(kept.files).toEqual(['.env', 'deploy/', 'dev.db', 'ignored/']);
  expect(kept.dropped.toSorted()).toEqual([
    '.venv',
    'ignored/cache',
    'ignored/node_modules',
    'node_modules',
    'target',
  ]);
  expect(sh('find . -type f ! -name .git | sort', Archive.of(task).pathOf('files')).split('\n')).toEqual([
    './.env',
    './deploy/target/.env',
    './dev.db',
    './ignored/notes',
  ]);
});

test('a folder that may not be read is kept whole', async () => {
  const { task, inTask, restore } = await stage(
    'mkdir -p ignored/data; echo rows >ignored/data/table; chmod 0 ignored/data',
  );
  await removeAndArchive(task, {});
  await restore();
  expect(inTask('chmod 700 ignored/data; cat ignored/data/table')).toBe('rows');
});

test('a copy is kept only once it differs, and either way it comes back', async () => {
  const configure = `mkdir -p .agency/tasks; printf '[worktree]\\ncopy = [".env", "dev.db"]\\n' >.agency/config.toml`;
  const { task, inTask, restore } = await stage(
    'cp ../../../.env .; echo changed >dev.db',
    `${configure}; echo A >.env; echo B >dev.db`,
  );
  expect((await removeAndArchive(task, {})).kept.files).toEqual(['dev.db']);
  await restore();
  expect(inTask('cat .env dev.db')).toBe('A\nchanged');
});

test.each([
  ['ignored files', `${COMMIT}; echo secret >.env; echo rows >dev.db`],
  [
    'staged, edited, deleted and new files',
    'echo a >file; git add file; echo b >file; rm .gitignore; echo c >staged; git add staged; touch new',
  ],
  ['an edit that git was told to overlook', 'git update-index --assume-unchanged file; echo work >>file'],
  [
    'what a filter keeps out of git',
    'echo "file filter=strip" >.gitattributes; git config filter.strip.clean "head -20"; echo output >>file; git add .; git commit -qm Filter',
  ],
  [
    'a name that is not UTF-8',
    String.raw`touch "$(printf 'lat\351in')" || touch latin; git add .; git commit -qm Name`,
  ],
  ['commits on no branch', `git switch -q --detach; ${COMMIT}`],
  [
    'a worktree inside it',
    `git worktree add -q --detach ignored/helper; cd ignored/helper; ${COMMIT}; touch draft`,
  ],
  [
    'a submodule’s own commit',
    `git submodule -q update --init; (cd library; ${COMMIT}); git commit -qam Bump`,
  ],
  ['a sparse checkout', 'mkdir a b; touch a/x b/x; git add .; git commit -qm Two; git sparse-checkout set a'],
])('a restore brings back %s exactly, after git has pruned all that it can', async (_name, script) => {
  const { task, sh, inTask, removeAsInApp, restore, removed } = await stage(script, SUBMODULE);
  const look = `${STATE}; for each in library ignored/helper; do [ ! -e $each/.git ] || git -C $each log -1 --format=%s; done`;
  const before = [inTask(look), readFileSync(task.file, 'utf8')];
  await removeAsInApp();
  expect([existsSync(worktreeOf(task)), removed().length]).toEqual([false, 1]);
  sh(PRUNE);

  expect((await restore()).notes).toEqual([]);
  expect([inTask(look), readFileSync(task.file, 'utf8')]).toEqual(before);
  expect([removed(), sh('git for-each-ref refs/agency; git fsck --no-dangling 2>&1')]).toEqual([[], '']);
});

test('force keeps the prompt and every commit, and no file', async () => {
  const abandoned = `git switch -q --detach; ${COMMIT} --allow-empty -m Abandoned; git switch -q -`;
  const submodule = `git submodule -q update --init; (cd library; ${COMMIT}); git commit -qam Bump`;
  const { task, sh, inTask, restore } = await stage(
    `${abandoned}; ${submodule}; echo only-ignored >.env`,
    SUBMODULE,
  );
  expect((await removeAndArchive(task, { force: true })).kept.files).toEqual([]);
  expect(sh(`${PRUNE}; grep -rl only-ignored . || :; git log --all --format=%B`)).toMatch(
    /^(?!.*env).*Abandoned/s,
  );

  await restore();
  expect(
    inTask('git submodule -q update; git log -1 --format=%s; tail -1 library/file; git status --porcelain'),
  ).toBe('Bump\nwork');
});

test('force keeps the edits that a stopped rebase had put aside', async () => {
  const { task, sh, inTask, restore } = await stage(
    `${COMMIT}; echo aside >>file; git rebase -q --autostash --exec false HEAD~ || :`,
  );
  await removeAndArchive(task, { force: true });
  sh(PRUNE);
  await restore();
  expect(inTask('git rebase --abort 2>/dev/null; tail -1 file')).toBe('aside');
});

test('a restored task remembers its conversation and its squash', async () => {
  const { task, find, sh, inTask, restore } = await stage('touch key work; git add .; git commit -qm Work');
  const conversation = { id: 'one', agent: 'fake', awaited_setup: false, died_at_start: false };
  updateRecord(task, { conversation });
  await mergeIntoBase(task, { squash: true, isRunning: false });
  await removeAndArchive(task, {});
  expect(await restore()).toMatchObject({ status: 'merged' });
  expect(readRecord(task).conversation).toEqual(conversation);

  inTask('git rm -q key; git commit -qm Later');
  await mergeIntoBase(find('demo'), { squash: true, isRunning: false });
  expect(sh('ls')).toBe('file\nwork');
});

test('a restore works after the repository has moved, and beside a task of the same slug', async () => {
  const { task, home, sh, create, restore } = await stage('echo secret >.env');
  await removeAndArchive(task, {});
  await create('demo');
  sh('mv shop moved', home);
  expect((await restore(`${home}/moved`)).notes).toEqual([
    '2-demo has the same name, so call this one 1-demo.',
  ]);
  expect(sh('cat .env; git branch --show-current', `${home}/moved/.agency/worktrees/1-demo`)).toBe(
    'secret\nagency/1-demo',
  );
});

test('a branch of the agent’s own that has gone since leaves the worktree at its commit', async () => {
  const { sh, inTask, removeAsInApp, restore } = await stage(`git switch -qc own; ${COMMIT}`);
  await removeAsInApp();
  sh(`git branch -qD own; ${PRUNE}`);
  expect((await restore()).notes).toEqual([expect.stringContaining('own was moved, deleted')]);
  expect(inTask('git log -1 --format=%s; git status --porcelain')).toBe('Work');
});

test('a restore overwrites nothing that has come to be in its place', async () => {
  const { task, sh, restore, removed } = await stage('echo secret >.env');
  await removeAndArchive(task, {});
  sh(`mkdir ${worktreeOf(task)}; touch ${worktreeOf(task)}/mine`);
  await expect(restore()).rejects.toThrow('is in the way');
  expect(removed()).toHaveLength(1);
});

test('a removal that was cut short is undone by the next start', async () => {
  const { task, inTask, removed } = await stage('echo secret >.env');
  await putAway(gitFor(task), task);
  expect(removed()).toHaveLength(1);
  await ensureWorktree(gitFor(task), task);
  expect([inTask('cat .env'), removed()]).toEqual(['secret', []]);
});

test('a restore that was killed in the middle of a write leaves no draft in the worktree', async () => {
  const { task, inTask, restore } = await stage('echo secret >.env');
  await removeAndArchive(task, {});
  writeFileSync(Archive.of(task).pathOf('files', '.git.honk-draft'), 'gitd');
  await restore();
  expect(inTask('git status --porcelain --ignored')).toBe('!! .env');
});

test('a task whose file git brings back gets its work again, and the prompt that it had is kept too', async () => {
  const { task, sh, find, inTask } = await stage('echo secret >.env');
  sh('git add .agency; git commit -qm Tasks; echo Edited later >>.agency/tasks/1-demo.md');
  await removeAndArchive(task, {});
  sh('git checkout -q .agency');
  const [note] = await ensureWorktree(gitFor(task), find('demo'));
  expect(inTask(`cat .env; tail -1 ${/is in (\S+)\.$/.exec(note)[1]}`)).toBe('secret\nEdited later');
});

test('what is kept goes after 30 days, and not for a clock that has jumped', async () => {
  const { task, root, home, sh, removed } = await stage(COMMIT);
  await removeAndArchive(task, { force: true });
  vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + 40 * DAY_MS });
  onTestFinished(() => vi.useRealTimers());
  await expireArchives(openRepository(root));
  expect(removed()).toHaveLength(1);

  const clock = `${home}/state/clock.json`;
  writeFileSync(clock, JSON.stringify({ ...JSON.parse(readFileSync(clock, 'utf8')), probation_ms: DAY_MS }));
  await expireArchives(openRepository(root));
  expect(sh('ls .git/agency/removed; git for-each-ref refs/agency')).toBe('');
});
