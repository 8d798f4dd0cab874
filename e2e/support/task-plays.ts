import {
  appendFileSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { expect } from '@playwright/test';
import { openRepository } from './repository.ts';

/** Enough for a checkout to take long enough to be killed in. */
const FILES = 600;
const name = (index) => `src/${index % 20}/${index}.txt`;

/** Each prepares a task, and returns the command to interrupt, with what must hold once it has been run again. */
export const PLAYS = {
  async start({ repo, variant }) {
    const hasHistory = variant % 2 === 1;
    if (hasHistory) rmSync(await finishedTask(repo), { recursive: true });
    else await newTask(repo, 'work');
    return {
      command: ['start', 'work'],
      alreadyDone: /Running -> Running/,
      async check() {
        const worktree = `${repo.root}/.agency/worktrees/2-work`;
        expect(await repo.git(worktree, 'status', '--porcelain')).toBe('');
        expect(countWith(worktree, hasHistory ? 'new' : 'old')).toBe(FILES);
      },
    };
  },

  async merge({ repo, variant }) {
    await finishedTask(repo);
    if (variant % 3 > 0) await repo.git(repo.root, 'commit', '-q', '--allow-empty', '-m', 'Move on');
    return {
      command: ['merge', 'work', ...(variant % 3 === 2 ? ['--squash'] : [])],
      async check() {
        expect(countWith(repo.root, 'new')).toBe(FILES);
        expect(await repo.git(repo.root, 'diff', '--stat', 'main', 'agency/2-work')).toBe('');
        expect(await repo.git(repo.root, 'rev-list', '--count', '--first-parent', 'main')).toBe(
          variant % 3 > 0 ? '4' : '3',
        );
        expect(await repo.statusOf('work')).toBe('merged');
      },
    };
  },

  async remove({ repo, variant }) {
    const worktree = await finishedTask(repo);
    const isPrecious = variant % 3 === 2;
    if (!isPrecious) await repo.call('task.merge', { task: { slug: 'work' }, squash: variant % 3 === 1 });
    return {
      command: ['rm', 'work'],
      alreadyDone: isPrecious ? /1 commit not merged/ : /task not found/,
      async check() {
        const branches = await repo.git(repo.root, 'branch', '--list', 'agency/2-*');
        expect(countWith(isPrecious ? worktree : repo.root, 'new')).toBe(FILES);
        expect([existsSync(worktree), branches !== '']).toEqual([isPrecious, isPrecious]);
        expect(readdirSync(`${repo.root}/.git/worktrees`)).toHaveLength(isPrecious ? 2 : 1);
        if (!isPrecious) await repo.agency(['restore', 'work'], { reject: true });
        await expectWholeTask(repo, worktree, true);
      },
    };
  },

  async restore({ repo, variant }) {
    const worktree = await finishedTask(repo);
    const force = variant % 2 === 0;
    if (!force) await repo.call('task.merge', { task: { slug: 'work' } });
    await repo.call('task.remove', { task: { slug: 'work' }, force });
    return {
      command: ['restore', 'work'],
      alreadyDone: /no removed task is called work|task not found/,
      check: () => expectWholeTask(repo, worktree, !force),
    };
  },

  async commit({ repo, variant }) {
    const worktree = await editedTask(repo);
    const finishesSync = variant % 2 === 1;
    if (finishesSync) {
      await moveBase(repo, true);
      await repo.call('task.sync', { task: { slug: 'work' } });
      writeFileSync(`${worktree}/${name(0)}`, 'new 0\n');
    }
    return {
      command: ['commit', 'work'],
      async check() {
        await expectWholeTask(repo, worktree, true);
        expect(await repo.git(worktree, 'rev-list', '--count', 'main..HEAD')).toBe(finishesSync ? '2' : '1');
      },
    };
  },

  async sync({ repo, variant }) {
    const worktree = await editedTask(repo);
    await repo.git(worktree, 'add', 'src/added.txt');
    await repo.git(worktree, 'commit', '-q', '-m', 'Add');
    const conflicts = variant % 3 === 2;
    await moveBase(repo, conflicts);
    return {
      command: ['sync', 'work', ...(variant % 2 === 0 ? ['--rebase'] : [])],
      alreadyDone: conflicts ? /conflicts with its base in src\/0\/0.txt$/m : undefined,
      async check() {
        if (conflicts) await repo.agency(['sync', 'work', '--abort'], { reject: true });
        else expect(await repo.git(worktree, 'diff', '--name-only', 'main', '--', 'more')).toBe('');
        expect(countWith(worktree, 'new')).toBe(FILES);
        expect(await repo.git(worktree, 'branch', '--show-current')).toBe('agency/2-work');
        expect(await repo.git(worktree, 'log', '--format=%s')).not.toContain('carried');
        const changed = await repo.git(worktree, 'diff', '--name-only', 'main...HEAD');
        const edited = await repo.git(worktree, 'status', '--porcelain');
        expect(`${changed}\n${edited}`.match(/\S+$/gm)).toHaveLength(FILES + 1);
        if (!conflicts) expect(changed).toBe('src/added.txt');
      },
    };
  },

  async push({ repo, variant }) {
    const worktree = await finishedTask(repo);
    await repo.git(repo.root, 'init', '-q', '--bare', '../origin.git');
    await repo.git(repo.root, 'remote', 'add', 'origin', `${repo.root}/../origin.git`);
    if (variant % 2 === 0) {
      await repo.agency(['push', 'work'], { reject: true });
      await repo.git(worktree, 'commit', '-q', '--amend', '-m', 'Amended');
    }
    return {
      command: ['push', 'work'],
      runsInClient: true,
      async check() {
        const origin = `${repo.root}/../origin.git`;
        expect(await repo.git(origin, 'rev-parse', 'agency/2-work')).toBe(
          await repo.git(worktree, 'rev-parse', 'HEAD'),
        );
        await repo.git(origin, 'fsck', '--connectivity-only');
        await expectWholeTask(repo, worktree, true);
      },
    };
  },

  async finish({ repo, variant }) {
    const worktree = await editedTask(repo);
    repo.configure('worktree.check = "git status --short; test -f src/added.txt"');
    await repo.call('task.start', { task: { slug: 'work' } });
    if (variant % 3 > 0) await moveBase(repo, false);
    return {
      command: [
        'merge',
        'work',
        '--stop',
        '--commit',
        '--leftovers',
        ...(variant % 3 === 2 ? ['--squash'] : []),
      ],
      async check() {
        expect(countWith(repo.root, 'new')).toBe(FILES);
        expect(await repo.git(repo.root, 'rev-list', '--count', '--first-parent', 'main')).toBe(
          variant % 3 > 0 ? '4' : '3',
        );
        await expectWholeTask(repo, worktree, true);
        expect(await repo.statusOf('work')).toBe('merged');
      },
    };
  },
};

async function expectWholeTask(repo, worktree, hasIgnoredFile) {
  expect(countWith(worktree, 'new')).toBe(FILES);
  const state = await repo.git(worktree, 'status', '--porcelain', '--branch', '--ignored');
  expect(state).toBe(`## agency/2-work${hasIgnoredFile ? '\n!! .env' : ''}`);
}

/** A repository in which a person has unsaved work, and so has another task. */
export async function furnish(scene) {
  const repo = await openRepository(scene);
  writeFileSync(`${scene.home}/.gitconfig`, '[user]\nname = test\nemail = test@example.invalid\n');
  await newTask(repo, 'other');
  await runOnce(repo, 'other');
  writeFileSync(`${repo.root}/.agency/worktrees/1-other/draft.txt`, 'theirs');
  writeAll(repo.root, 'old');
  writeFileSync(`${repo.root}/notes.txt`, 'committed');
  await repo.git(repo.root, 'add', 'src', 'notes.txt');
  await repo.git(repo.root, 'commit', '-q', '-m', 'Fill');
  writeFileSync(`${repo.root}/notes.txt`, 'mine');
  return repo;
}

export async function checkBystanders(repo) {
  expect(readFileSync(`${repo.root}/notes.txt`, 'utf8')).toBe('mine');
  expect(readFileSync(`${repo.root}/.agency/worktrees/1-other/draft.txt`, 'utf8')).toBe('theirs');
  expect(await repo.git(repo.root, 'status', '--porcelain', '--', '.', ':!.agency')).toBe(' M notes.txt');
  await repo.git(repo.root, 'fsck', '--connectivity-only');
}

function newTask(repo, slug) {
  const params = { slug, title: slug, base_branch: 'main', agent: 'fake' };
  return existsSync(repo.socket)
    ? repo.call('task.new', params)
    : repo.agency(['new', slug], { reject: true });
}

async function runOnce(repo, slug) {
  await repo.call('task.start', { task: { slug } });
  await repo.call('task.stop', { task: { slug } });
}

async function editedTask(repo) {
  const worktree = `${repo.root}/.agency/worktrees/2-work`;
  await newTask(repo, 'work');
  await runOnce(repo, 'work');
  writeAll(worktree, 'new');
  writeFileSync(`${worktree}/src/added.txt`, 'added');
  appendFileSync(`${repo.root}/.git/info/exclude`, '.env\n');
  writeFileSync(`${worktree}/.env`, 'only here');
  return worktree;
}

async function finishedTask(repo) {
  const worktree = await editedTask(repo);
  await repo.git(worktree, 'add', '.');
  await repo.git(worktree, 'commit', '-q', '-m', 'Work');
  return worktree;
}

async function moveBase(repo, conflicts) {
  writeAll(`${repo.root}/more`, 'base');
  if (conflicts) writeFileSync(`${repo.root}/${name(0)}`, 'base 0\n');
  await repo.git(repo.root, 'add', 'src', 'more');
  await repo.git(repo.root, 'commit', '-q', '-m', 'Move on');
}

function writeAll(folder, word) {
  for (let index = 0; index < FILES; index++) {
    mkdirSync(`${folder}/src/${index % 20}`, { recursive: true });
    writeFileSync(`${folder}/${name(index)}`, `${word} ${index}\n`);
  }
}

function countWith(folder, word) {
  const files = Array.from({ length: FILES }, (_, index) => [
    `${folder}/${name(index)}`,
    `${word} ${index}\n`,
  ]);
  return files.filter(([file, text]) => existsSync(file) && readFileSync(file, 'utf8') === text).length;
}
