import { describe, expect, test } from 'vitest';
import { mergeIntoBase, removeAndArchive } from '../../../testing/lifecycle.ts';
import { makeRepository } from '../../../testing/repository.ts';
import { worktreeOf } from '../layout.ts';
import { listChanges } from '../lifecycle/changes.ts';
import { hasLanded } from '../lifecycle/landed.ts';
import { readRecord, updateRecord } from '../lifecycle/record.ts';
import { restoreFromArchive } from '../lifecycle/restore.ts';
import { commitWork } from './commit.ts';
import { abortSync, promptToSettle, syncWithBase } from './sync.ts';

const line = (number, text) => `sed -i.old '${number}s/.*/${text}/' file; rm file.old`;
const COMMIT = 'echo own >own; git add own; git commit -qm Own';
const EDITS = `${line(1, 'edit')}; echo new >new`;
const BASE = `${line(20, 'base')}; git commit -qam Base`;
const STATE = 'git symbolic-ref HEAD; git log --format=%H; git status --porcelain; cat $(ls)';

async function stage(work, base = BASE) {
  const repository = makeRepository();
  const task = await repository.worked('demo', work);
  repository.sh(base);
  return { ...repository, task, inTask: (script) => repository.sh(script, worktreeOf(task)) };
}

describe.each([
  ['a merge', false],
  ['a rebase', true],
])('%s', (_name, isRebase) => {
  test.each([
    ['no commits', ':', 'Base\nBegin'],
    ['a commit', COMMIT, isRebase ? 'Own\nBase\nBegin' : 'Merge main into agency/1-demo\nOwn\nBegin'],
  ])(
    'of a task with %s leaves its edits uncommitted, in a file that the base changed too',
    async (_case, work, log) => {
      const { task, inTask } = await stage(`${work}; ${EDITS}; git add new`);
      expect(await syncWithBase(task, isRebase)).toEqual({ outcome: 'synced', conflicts: [], notes: [] });
      expect(inTask('git log --first-parent --format=%s')).toBe(log);
      expect(inTask('git status --porcelain; sed -n "1p;20p" file')).toBe('M file\nA  new\nedit\nbase');
      expect((await syncWithBase(task, isRebase)).outcome).toBe('up_to_date');
      expect(await hasLanded(task)).toBe(false);
    },
  );

  test('that conflicts with uncommitted work is aborted to just as it was, with what was done meanwhile', async () => {
    const { task, inTask } = await stage(`${COMMIT}; ${line(20, 'task')}; echo new >new`);
    const before = inTask(STATE);
    expect(await syncWithBase(task, isRebase)).toMatchObject({ outcome: 'conflict', conflicts: ['file'] });
    expect(await syncWithBase(task, isRebase)).toEqual({
      outcome: 'conflict',
      conflicts: ['file'],
      notes: [],
    });
    expect((await abortSync(task)).notes).toEqual([]);
    expect(inTask(STATE)).toBe(before);

    await syncWithBase(task, isRebase);
    inTask('echo half resolved >file; echo beside >beside');
    const [, kept] = /commit (\w+)\./.exec((await abortSync(task)).notes[0]);
    expect(inTask(`git show ${kept}:file; cat beside; rm beside`)).toBe('half resolved\nbeside');
    expect(inTask(STATE)).toBe(before);
    await expect(abortSync(task)).rejects.toThrow('no sync to abort');
  });

  test('is finished by a commit, but not while a marker is left', async () => {
    const { task, inTask, sh } = await stage(line(20, 'task'));
    await syncWithBase(task, isRebase);
    await expect(commitWork(task, {})).rejects.toThrow('conflict markers in file');
    if (!isRebase) expect(inTask('tail -1 file')).toBe('>>>>>>> main');
    await expect(mergeIntoBase(task)).rejects.toThrow('honk agency sync 1-demo --abort');
    inTask('echo both >file');
    expect((await commitWork(task, {})).commit).toBe(inTask('git rev-parse agency/1-demo'));
    expect(readRecord(task).syncing).toBeUndefined();
    await mergeIntoBase(task);
    expect(sh('cat file; git log -1 --format=%b')).toBe('both');
  });

  test.each([
    ['uncommitted', ':'],
    ['committed', 'git add .; git commit -qm Again'],
  ])('after a squash keeps what was deleted and changed again, %s', async (_case, then) => {
    const { task, inTask, sh } = await stage(
      `${line(10, 'debug')}; echo key >key; git add .; git commit -qm Work`,
    );
    await mergeIntoBase(task, { squash: true });
    inTask(`rm key; ${line(10, 'final')}; ${then}`);
    const listed = async () => (await listChanges(task)).files.map(({ change, path }) => `${change} ${path}`);
    expect(await listed()).toEqual(['modified file', 'deleted key']);
    expect((await syncWithBase(task, isRebase)).outcome).toBe('synced');
    expect(await listed()).toEqual(['modified file', 'deleted key']);
    await mergeIntoBase(task, { squash: true, commit: true });
    expect(sh('ls; sed -n "10p;20p" file; git for-each-ref refs/agency/squashed')).toBe('file\nfinal\nbase');
    expect(sh('git log --all --format=%an')).not.toContain('Honk');
  });

  test('that was begun with git itself can be aborted too', async () => {
    const { task, inTask } = await stage(`${line(20, 'task')}; git commit -qam Task`);
    const before = inTask(STATE);
    inTask(`git ${isRebase ? 'rebase' : 'merge'} main || :`);
    expect((await abortSync(task)).notes).toEqual([expect.stringContaining('are kept for 30 days')]);
    expect(inTask(STATE)).toBe(before);
  });

  test('that is ended with git itself is forgotten, and loses no edit', async () => {
    const { task, inTask } = await stage(line(20, 'task'));
    await syncWithBase(task, isRebase);
    inTask(`git ${isRebase ? 'rebase' : 'merge'} --abort`);
    await expect(abortSync(task)).rejects.toThrow('no sync to abort');
    expect(inTask('tail -1 file')).toBe('task');
  });

  test('whose git is killed half-way leaves the task as it was', async () => {
    const { task, inTask, sh } = await stage(`${COMMIT}; ${EDITS}`);
    const before = inTask(STATE);
    const hook = `.git/hooks/${isRebase ? 'post-checkout' : 'pre-merge-commit'}`;
    sh(`printf '#!/bin/sh\nkill -9 $PPID' >${hook}; chmod +x ${hook}`);
    await expect(syncWithBase(task, isRebase)).rejects.toThrow('was ended by SIGKILL');
    expect(inTask(STATE)).toBe(before);
  });
});

test('a sync that was cut short after git had finished is completed by the next command', async () => {
  const { task, inTask } = await stage(`${COMMIT}; ${EDITS}`);
  const [head, base] = inTask('git rev-parse HEAD main').split('\n');
  const work = inTask(
    'git add .; git commit -qm Carrier; git rev-parse HEAD; git merge -q --no-edit main >/dev/null',
  );
  updateRecord(task, {
    syncing: { ref: 'refs/heads/agency/1-demo', head, base, work, is_carried: true, is_rebase: false },
  });
  expect((await syncWithBase(task, false)).outcome).toBe('up_to_date');
  expect(inTask('git rev-parse HEAD^1 HEAD^2; git status --porcelain')).toBe(
    `${head}\n${base}\n M file\n?? new`,
  );
});

test('what is staged stays so: a file that is no longer tracked, one added by force, and a version of its own', async () => {
  const { worked, sh } = makeRepository();
  sh('echo sample >ignored; echo old >other; git add -f ignored other; git commit -qm Track');
  const untrack =
    'git rm -q --cached ignored; echo secret >ignored; echo lock >>.gitignore; touch lock; git add -f lock';
  const task = await worked('demo', `${untrack}; echo staged >other; git add other; echo later >other`);
  const look = () => sh('git status --porcelain; git show :other; cat ignored', worktreeOf(task));
  const before = look();
  sh(BASE);
  await expect(syncWithBase(task, true)).rejects.toThrow('would overwrite ignored');
  await syncWithBase(task, false);
  expect(look()).toBe(before);
});

test('a conflict that rerere remembers is left to be committed', async () => {
  const { task, inTask, sh } = await stage(`${line(20, 'task')}; git commit -qam Task`);
  sh('git config rerere.enabled true; git config rerere.autoUpdate true');
  inTask('git merge main || :; echo both >file; git commit -qam Once; git reset -q --hard HEAD^');
  expect((await syncWithBase(task, false)).outcome).toBe('conflict');
  await commitWork(task, {});
  expect(inTask('cat file')).toBe('both');
});

test('a rebase whose files were dropped comes back as it was before', async () => {
  const { task, inTask, sh } = await stage(`${line(20, 'task')}; git commit -qam Task`);
  const before = inTask(STATE);
  await syncWithBase(task, true);
  await removeAndArchive(task, { force: true });
  await restoreFromArchive(task.repository, { slug: 'demo' });
  expect((await commitWork(task, {})).commit).toBeNull();
  expect(inTask(STATE)).toBe(before);
  sh('git update-ref refs/remotes/origin/main $(git commit-tree -m Newer -p main main^{tree})');
  expect((await syncWithBase(task, false)).notes).toEqual([
    expect.stringContaining('lacks 1 commit of origin/main'),
  ]);
});

test.each([
  ['follows the base, so that a commit does not move it back', ':', [], ''],
  [
    'that cannot follow is named',
    'rm -rf ../lib',
    [expect.stringContaining('lib is still at its old commit')],
    'M lib',
  ],
])('a submodule %s', async (_name, mishap, notes, status) => {
  const { worked, sh } = makeRepository();
  sh('git clone -q . ../lib; git submodule -q add ../lib lib; git commit -qm Lib');
  const task = await worked('demo', 'git submodule -q update --init');
  sh(`git -C ../lib commit -q --allow-empty -m Newer; git -C lib pull -q; git commit -qam Bump; ${mishap}`);
  expect((await syncWithBase(task, false)).notes).toEqual(notes);
  expect(sh('git status --porcelain', worktreeOf(task))).toBe(status);
});

test('a rebase stops at each commit that conflicts', async () => {
  const work = `${line(20, 'one')}; git commit -qam '#1 One'; ${line(20, 'two')}; git commit -qam Two`;
  const { task, inTask } = await stage(work);
  await syncWithBase(task, true);
  inTask('echo first >file');
  await expect(commitWork(task, {})).rejects.toThrow('a later commit conflicts in file');
  inTask('echo second >file');
  await commitWork(task, { message: 'Second' });
  expect(inTask('git log --format=%s; git branch --show-current')).toBe(
    'Second\n#1 One\nBase\nBegin\nagency/1-demo',
  );
});

test('a conflict that has no markers is not taken for settled until someone chooses', async () => {
  const { task, inTask } = await stage(
    `${line(1, 'task')}; git commit -qam Task`,
    'git rm -q file; git commit -qm Gone',
  );
  const { conflicts } = await syncWithBase(task, false);
  expect(promptToSettle(task, conflicts)).toContain('\n- file\n');
  await expect(commitWork(task, {})).rejects.toThrow('nobody has resolved the conflict in file');
  await expect(mergeIntoBase(task, { commit: true })).rejects.toThrow('with conflicts in file');
  inTask('git add file');
  await commitWork(task, {});
  expect(inTask('head -1 file')).toBe('task');
});

test.each([
  [
    'an ignored file that the base now has',
    'echo secret >ignored',
    'echo x >ignored; git add -f ignored; git commit -qm Track',
    'would overwrite ignored',
  ],
  [
    'an ignored file in the place of its new folder',
    'echo secret >ignored',
    'mkdir ignored; touch ignored/x; git add -f ignored; git commit -qm Track',
    'would overwrite ignored/x',
  ],
  ['no identity', EDITS, `${BASE}; git config user.name ''`, 'does not know who commits'],
  ['no branch', 'git switch -q --detach', BASE, 'is on no branch'],
  [
    'another’s branch',
    'git switch -q --detach $(git commit-tree -m Theirs -p HEAD HEAD^{tree})',
    BASE,
    'not on its own work',
  ],
  ['a lock', 'touch $(git rev-parse --git-dir)/index.lock', BASE, 'git is locked'],
  [
    'a cherry-pick',
    'git rev-parse HEAD >$(git rev-parse --git-dir)/CHERRY_PICK_HEAD',
    BASE,
    'cherry-pick --abort',
  ],
  [
    'a hook that refuses the edits',
    line(20, 'task'),
    `${BASE}; printf '#!/bin/sh\necho no secrets; exit 1' >.git/hooks/pre-commit; chmod +x .git/hooks/*`,
    'no secrets',
  ],
])('a sync is refused for %s', async (_name, work, base, words) => {
  const { task, inTask } = await stage(work, base);
  const look = 'git rev-parse HEAD; git status --porcelain; cat $(ls)';
  const before = inTask(look);
  await expect(syncWithBase(task, false)).rejects.toThrow(words);
  expect(inTask(look)).toBe(before);
});
