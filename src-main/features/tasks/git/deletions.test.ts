import { existsSync, writeFileSync } from 'node:fs';
import { expect, vi } from 'vitest';
import { isLinux } from '../../../../e2e/support/scene.ts';
import { liveTest as test } from '../../../testing/live.ts';
import { makeRepository } from '../../../testing/repository.ts';
import { Git } from './git.ts';
import { removeDeadLocks, undoHalfStep } from './half-step.ts';
import { findRepository, gitFolderOf } from './repository.ts';
import { tryMerge } from './trial.ts';

test.runIf(isLinux)('a lock is deleted only once no git runs in the checkout', async ({ scene }) => {
  const { root, sh } = makeRepository();
  const lock = `${root}/.git/index.lock`;
  sh(`touch ${lock}`);
  const live = scene.spawn('git', ['-C', root, 'cat-file', '--batch-check']);
  live.stdin.write('HEAD\n');
  await live.nextLine();
  await removeDeadLocks(new Git(root));
  await expect(new Git(root).run('add', '.')).rejects.toThrow(`locked by ${lock}`);

  live.stdin.end();
  await live.exited;
  await removeDeadLocks(new Git(root));
  expect(existsSync(lock)).toBe(false);
});

test('undoing half a step deletes what git wrote, even in part, and spares a person’s files', async () => {
  const { root, sh } = makeRepository();
  const from = sh('git rev-parse HEAD');
  const added = 'for file in only/deep/new shared/new cut edited; do seq 9 >$file; done';
  const to = sh(`mkdir -p only/deep shared; ${added}; git add .; git commit -qm Step; git rev-parse HEAD`);
  sh(`git reset -q ${from}; seq 3 >cut; echo mine >edited; echo mine >shared/own`);

  expect(await undoHalfStep(new Git(root), { from, to })).toEqual(['edited']);
  expect(sh('git status --porcelain -uall')).toBe('?? edited\n?? shared/own');
  expect(existsSync(`${root}/only`)).toBe(false);
});

test.for([
  ['is killed', 'kill -KILL $$', 'SIGKILL'],
  ['finds the disk full', 'echo "fatal: No space left on device" >&2; exit 128', 'disk full'],
  ['fails without a word', 'exit 3', 'exit code 3'],
])(
  'a git that %s is not taken for one that has answered',
  async ([, script, reason], { scene: { home } }) => {
    writeFileSync(`${home}/git`, `#!/bin/sh\n${script}\n`, { mode: 0o755 });
    vi.stubEnv('PATH', home);
    await expect(tryMerge(new Git(home), 'main', 'task')).rejects.toThrow(reason);
    await expect(new Git(home).output(['status'])).rejects.toThrow(reason);
  },
);

test('a git that is too old to try a merge is told from one that is missing', async ({ scene: { home } }) => {
  vi.stubEnv('PATH', home);
  await expect(tryMerge(new Git(home), 'main', 'task')).rejects.toThrow('git was not found');
  writeFileSync(`${home}/git`, '#!/bin/sh\nexit 129\n', { mode: 0o755 });
  expect(await tryMerge(new Git(home), 'main', 'task')).toBeNull();
});

test('a folder that is missing, or no repository, has no git folder to work in', ({ scene: { home } }) => {
  expect(() => findRepository(`${home}/none`)).toThrow('no folder');
  expect(() => gitFolderOf(findRepository(home, [`${home}/gone`]))).toThrow('not a git repository');
});

test('a known home that has been deleted is none of a repository’s', () => {
  const { home, root } = makeRepository();
  expect(findRepository(root, [`${home}/gone`, `${root}/.git`]).homes).not.toContain(`${home}/gone`);
});
