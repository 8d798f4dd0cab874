import { writeFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { mergeIntoBase, previewMerge } from '../../../testing/lifecycle.ts';
import { makeRepository } from '../../../testing/repository.ts';
import { worktreeOf } from '../layout.ts';
import { updateRecord } from './record.ts';

const COMMIT = 'echo work >>file; echo new >new; git add .; git commit -qm Work';
const MOVE_ON = 'touch other; git add other; git commit -qm Other';
const CONFLICT = '(cd ../../..; echo mine >>file; git commit -qam Mine); git merge main >/dev/null || :';
const STATE = 'git for-each-ref; git status --porcelain --ignored; git diff HEAD; cat .agency/tasks/*';
const merge = (task, squash = false) => mergeIntoBase(task, { squash, isRunning: false });

test.each([
  ['a fast-forward', ':', false, 'Work\nBegin'],
  ['a merge commit', MOVE_ON, false, 'Merge agency/1-demo: demo\nOther\nBegin'],
  ['a squash', MOVE_ON, true, 'Work\nOther\nBegin'],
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
  [
    'an ignored file in a folder in the way',
    COMMIT,
    `${MOVE_ON}; mkdir new; echo mine >new/ignored`,
    /overwrite your changes to new\/ignored/,
  ],
  [
    'an ignored file in the way of a folder',
    'mkdir ignored; touch ignored/x; git add -f ignored; git commit -qm Work',
    `${MOVE_ON}; echo mine >ignored`,
    /overwrite your changes to ignored/,
  ],
  ['an open conflict', `${COMMIT}; ${CONFLICT}`, ':', /a merge is unfinished .* conflicts in file/],
  [
    'a conflict that was committed',
    `${COMMIT}; ${CONFLICT}; git commit -qam Merge`,
    ':',
    /markers into file/,
  ],
  [
    'a conflict from a stash',
    `echo draft >>file; git stash -q; ${COMMIT}; git stash pop -q || :`,
    ':',
    /unresolved conflicts in file/,
  ],
  [
    'a rebase that has stopped',
    `${COMMIT}; git rebase -q --exec false HEAD~ || :`,
    ':',
    /a rebase is unfinished/,
  ],
  [
    'a branch that the agent only looked at',
    `git -C ../../.. switch -qc theirs; (cd ../../..; ${MOVE_ON}; git switch -q main); git switch -q theirs`,
    ':',
    /is on theirs, with 1 commit that/,
  ],
  ['a missing signature', COMMIT, 'git config merge.verifySignatures true', /last commit is not signed/],
  [
    'a setting that allows only a fast-forward',
    COMMIT,
    `${MOVE_ON}; git config merge.ff only`,
    /merge.ff is set to only.*--squash/,
  ],
  [
    'a merge driver that drops the change',
    COMMIT,
    'echo "file merge=ours" >.git/info/attributes; git config merge.ours.driver true; sed -i.old 1d file; git commit -qam Mine',
    /driver would drop its changes to file/,
  ],
  [
    'a hidden edit that shortens a file',
    COMMIT,
    'git update-index --skip-worktree file; seq 5 >file',
    /your changes to file/,
  ],
  ['a lock', COMMIT, 'touch .git/index.lock', /locked by .*index\.lock/],
  [
    'a merge under way',
    COMMIT,
    `git switch -qc side; ${MOVE_ON}; git switch -q main; git merge -q --no-ff --no-commit side`,
    /a merge is unfinished in/,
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
  expect(counts).toMatchObject({ commits: 1, files: 2 });
  sh(MOVE_ON, worktreeOf(task));
  await expect(mergeIntoBase(task, { tip, isRunning: false })).rejects.toThrow('work has changed');

  await merge(task);
  expect(await previewMerge(find('demo'))).toMatchObject({ commits: 0 });
  sh('echo more >>file; git commit -qam More', worktreeOf(task));
  expect(await previewMerge(find('demo'))).toMatchObject({ commits: 1, files: 1 });
  sh('echo mine >>file');
  const { obstacles } = await previewMerge(find('demo'));
  expect(() => obstacles.refuseIfAny()).toThrow('overwrite your changes to file');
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

test('files that a full disk cut short are git’s work, and not the person’s', async () => {
  const { worked, sh, root } = makeRepository();
  const task = await worked('demo', 'seq 500 >file; seq 900 >new; git add .; git commit -qm Work');
  updateRecord(task, {
    merging: { checkout: root, from: sh('git rev-parse main'), to: sh('git rev-parse agency/1-demo') },
  });
  sh('seq 100 >file; seq 7 >new');
  await merge(task);
  expect(sh('tail -qn1 file new; git status --porcelain -uno')).toBe('500\n900');
});

test('markers that a file declares are no conflict, and nor is an underlined heading', async () => {
  const { worked, sh } = makeRepository();
  const write = String.raw`printf '<<<<<<< a\n=======\n>>>>>>> b\n' >guide; printf 'Heading\n=======\n' >notes`;
  const declare = 'echo "guide conflict-marker-size=32" >.gitattributes';
  await merge(await worked('demo', `${write}; ${declare}; git add .; git commit -qm Work`));
  expect(sh('ls guide notes')).toBe('guide\nnotes');
});

describe.each([
  ['checked out', ':'],
  ['not checked out', 'git switch -qc feature'],
])('with the base %s', (_name, place) => {
  async function withHook(name, script) {
    const repository = makeRepository();
    const task = await repository.worked('demo', COMMIT);
    // As husky has them: in a folder that only the main checkout has.
    repository.sh(`${MOVE_ON}; ${place}; mkdir ignored; git config core.hooksPath ignored`);
    writeFileSync(`${repository.root}/ignored/${name}`, `#!/bin/sh\n${script}\n`, { mode: 0o755 });
    return { ...repository, task };
  }

  test.each([
    ['pre-merge-commit', false],
    ['commit-msg', false],
    ['pre-commit', true],
    ['commit-msg', true],
  ])(
    '%s sees the merged files and refuses them (squash: %s), and nothing is changed',
    async (name, squash) => {
      const { task, sh } = await withHook(
        name,
        'echo "saw $(cat new) in $(git diff --cached --name-only)" >&2; exit 1',
      );
      sh('echo mine >>.gitignore; echo staged >other; git add other');
      const before = sh(STATE);
      await expect(merge(task, squash)).rejects.toThrow(
        new RegExp(`saw new in file new\\. .*hooks \\(${name}\\)`),
      );
      expect(sh(STATE)).toBe(before);
      expect(sh('ls .git | grep -E "MERGE_|SQUASH" || :; ls -A .agency/worktrees')).toBe('1-demo');
    },
  );

  test('a hook may add to the message', async () => {
    const { task, sh } = await withHook('commit-msg', 'echo Change-Id: 1 >>"$1"');
    await merge(task, true);
    expect(sh('git log -1 --format=%B main')).toBe('Work\nChange-Id: 1');
  });

  test('what a hook rewrote before it refused is set aside', async () => {
    const { task, sh } = await withHook('pre-commit', 'echo formatted >new; exit 1');
    const { message } = await merge(task, true).catch((error) => error);
    expect(sh(`cat ${/kept in (\S+)$/.exec(message)[1]}/new`)).toBe('formatted');
    expect(sh('git status --porcelain -- . ":!.agency"')).toBe('');
  });

  test.each(['merge.ff false', 'branch.main.mergeOptions --no-ff'])('%s is heeded', async (setting) => {
    const { worked, sh } = makeRepository();
    const task = await worked('demo', COMMIT);
    sh(`${place}; git config ${setting}`);
    await merge(task);
    expect(sh('git log --first-parent --format=%s main')).toBe('Merge agency/1-demo: demo\nBegin');
  });
});

test('a submodule that the checkout has not updated is not in the way', async () => {
  const { worked, sh } = makeRepository();
  sh('git clone -q . ../library; git submodule -q add ../library; git commit -qm Library');
  const bump = '(cd library; git commit -q --allow-empty -m More); git commit -qam Bump';
  const task = await worked('demo', `git submodule -q update --init; ${bump}`);
  await merge(task);
  sh(bump, worktreeOf(task));
  await merge(task);
  expect(sh('git rev-parse main:library')).toBe(sh('git rev-parse HEAD:library', worktreeOf(task)));
});

test('beside staged changes, the index has the merged files by the time that they are committed', async () => {
  const { worked, sh, root } = makeRepository();
  const task = await worked('demo', COMMIT);
  const look = 'env -u GIT_INDEX_FILE git diff --cached --name-only >../staged';
  writeFileSync(`${root}/.git/hooks/post-commit`, `#!/bin/sh\n${look}\n`, { mode: 0o755 });
  sh('touch mine; git add mine');
  await merge(task, true);
  expect(sh('cat ../staged; git status --porcelain -uno')).toBe('mine\nA  mine');
});

test.runIf(process.platform === 'linux')(
  'a refused merge takes back a file whose name is not UTF-8',
  async () => {
    const { worked, sh } = makeRepository();
    const task = await worked('demo', String.raw`touch "$(printf 'lat\351in')"; ${COMMIT}`);
    sh('ln -s /bin/false .git/hooks/pre-commit');
    await expect(merge(task, true)).rejects.toThrow('hooks (pre-commit)');
    expect(sh('git status --porcelain -- . ":!.agency"')).toBe('');
  },
);

test('a strategy in the settings that drops the work is not called a merge', async () => {
  const { worked, find, sh } = makeRepository();
  const task = await worked('demo', COMMIT);
  sh(`${MOVE_ON}; git config branch.main.mergeOptions "-s ours"`);
  await expect(merge(task)).rejects.toThrow('kept its changes to file, new out');
  expect(find('demo').status).not.toBe('merged');
});
