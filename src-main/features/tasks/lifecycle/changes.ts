import { lstatSync } from 'node:fs';
import path from 'node:path';
import type { ChangedFile, FilePatch, TaskChanges } from '../../../contract/tasks/changes.ts';
import { capitalised } from '../../../contract/text/display-text.ts';
import { MIB } from '../../../contract/units.ts';
import { localRef, tipOfBase, tipsOfBase } from '../git/branches.ts';
import { hasMetFullDisk, type Git } from '../git/git.ts';
import { adminFolderOf } from '../git/links.ts';
import { sparseFlags } from '../git/snapshot.ts';
import { uncommittedFiles, withScratchIndex } from '../git/working-files.ts';
import { branchOf, worktreeOf } from '../layout.ts';
import { describeForeignCommits } from '../refusals/facts.ts';
import { isUnfinished } from '../worktrees/checkout.ts';
import { hasWorktree, relink } from '../worktrees/relink.ts';
import { foreignCommitsIn } from './finished-work.ts';
import { latestSquash } from './merge-state.ts';
import { readRecord } from './record.ts';
import { gitFor, type Task } from './task.ts';

/** Counting the lines of a larger file would hold up the list of all the others. */
const MAX_COMPARED_MIB = 8;
/** Nobody reads more than this in a window, and drawing it would freeze one. */
const MAX_PATCH_BYTES = MIB;

/** These overrule any settings that would change the format, or run a program. */
const PLAIN_DIFF = [
  'diff',
  '--no-color',
  '--no-ext-diff',
  '--no-textconv',
  '--no-relative',
  '--find-renames',
  '--submodule=short',
  '--src-prefix=a/',
  '--dst-prefix=b/',
];
const CHANGES: Record<string, ChangedFile['change']> = { A: 'added', D: 'deleted', R: 'renamed' };

/** How to see everything that a task changed since it left its base. */
export interface Comparison {
  git: Git;
  /** The arguments of a `git diff` that shows it. */
  diff: string[];
  fork: string;
  tip: string;
  hasWorktree: boolean;
}

/** Null for a task that has never started. With `paths`, only those of the untracked files are seen. */
export async function compare<Result>(
  task: Task,
  work: (comparison: Comparison) => Promise<Result>,
  { paths = ['.'], env }: { paths?: string[]; env?: NodeJS.ProcessEnv } = {},
): Promise<Result | null> {
  const git = gitFor(task, env);
  if (!readRecord(task).making) await relink(git, task);
  if (!hasWorktree(task) || isUnfinished(task)) {
    const tip = await git.commitOf(localRef(branchOf(task)));
    if (!tip) return null;
    const fork = await forkOf(git, task, tip);
    return work({ git, diff: [...PLAIN_DIFF, fork, tip], fork, tip, hasWorktree: false });
  }

  const inside = git.at(worktreeOf(task));
  const tip = await inside.run('rev-parse', 'HEAD');
  const fork = await forkOf(git, task, tip);
  const adminFolder = adminFolderOf(inside.folder) ?? '';
  const sparse = sparseFlags(inside);
  // Some versions of git crash when such files are added to a sparse index.
  const expanded = inside.withSetting('index.sparse', 'false');
  return withScratchIndex(expanded, path.join(adminFolder, 'index'), async (scratch) => {
    // A diff shows only what the index knows of. Git goes on past what it cannot add.
    const wanted = paths.map((file) => `:(literal)${file}`);
    const unwanted = (await emptyRepositoriesIn(scratch, wanted)).map(
      (folder) => `:(exclude,literal)${folder}`,
    );
    const add = ['add', '--intent-to-add', '--ignore-errors', ...sparse, '--', ...wanted, ...unwanted];
    const result = await scratch.start(add);
    if (result.isTerminated || hasMetFullDisk(result)) throw scratch.failure(add, result);
    return work({ git: scratch, diff: [...PLAIN_DIFF, fork], fork, tip, hasWorktree: true });
  });
}

/** Nested repositories with no commit. Newer versions of git add such a one, and then fail to compare it. */
async function emptyRepositoriesIn(git: Git, pathspecs: string[]): Promise<string[]> {
  const untracked = await git.fields('ls-files', '-z', '--others', '--exclude-standard', '--', ...pathspecs);
  const empty: string[] = [];
  for (const folder of untracked.filter((file) => file.endsWith('/'))) {
    const { failed } = await git.at(path.join(git.folder, folder)).start(['rev-parse', '--verify', 'HEAD']);
    if (failed) empty.push(folder);
  }
  return empty;
}

/** With `pathspecs`, only those of its files. */
export async function listChanges(
  task: Task,
  env?: NodeJS.ProcessEnv,
  pathspecs: string[] = [],
): Promise<TaskChanges> {
  const list = async ({ git, diff, fork, tip, hasWorktree: hasFiles }: Comparison): Promise<TaskChanges> => {
    const threshold = `core.bigFileThreshold=${MAX_COMPARED_MIB}m`;
    const fields = await git.fields('-c', threshold, ...diff, '--raw', '--numstat', '-z', '--', ...pathspecs);
    const edits = hasFiles ? await uncommittedFiles(git.at(git.folder)) : [];
    return {
      files: parseChanges(fields),
      commits: await git.count(`${fork}..${tip}`),
      uncommitted: edits.length,
      notes: hasFiles ? await notesOnWorktree(git, task, edits) : [],
    };
  };
  return (await compare(task, list, { env })) ?? { files: [], commits: 0, uncommitted: 0, notes: [] };
}

/** What the diff leaves out, or shows although it is not the task's. */
export async function notesOnWorktree(inside: Git, task: Task, edits: string[]): Promise<string[]> {
  const foreign = await foreignCommitsIn(inside, task);
  // Git lists every untracked file, so a folder is one that it does not look into.
  const folders = edits.filter((file) => file.endsWith('/'));
  return [
    ...(foreign ? [`${capitalised(describeForeignCommits(foreign))}. Their changes are shown too.`] : []),
    ...folders.map((folder) => `${folder} is a repository of its own, so its files are not shown.`),
  ];
}

export async function filePatch(
  task: Task,
  file: Pick<ChangedFile, 'path' | 'old_path'>,
  env?: NodeJS.ProcessEnv,
): Promise<FilePatch> {
  const show = async ({ git, diff }: Comparison): Promise<FilePatch> => {
    const paths = [file.old_path ?? file.path, file.path].map((each) => `:(top,literal)${each}`);
    // A folder may have taken the file's place, and a path also matches what is below it.
    const below = `:(top,glob,exclude)${file.path.replace(/[*?[\\]/g, '\\$&')}/**/*`;
    const args = [...diff, '--', ...paths, ...(file.old_path ? [] : [below])];
    const result = await git.start(args, { maxBuffer: MAX_PATCH_BYTES });
    if (result.isMaxBuffer) return { patch: null };
    if (result.failed) throw git.failure(args, result);
    return { patch: result.stdout };
  };
  if (isTooLarge(path.join(worktreeOf(task), file.path))) return { patch: null };
  return (await compare(task, show, { paths: [file.path], env })) ?? { patch: '' };
}

function isTooLarge(file: string): boolean {
  const isBelowFolder = lstatSync(path.dirname(file), { throwIfNoEntry: false })?.isDirectory();
  const stats = isBelowFolder ? lstatSync(file, { throwIfNoEntry: false }) : undefined;
  return (stats?.size ?? 0) > MAX_COMPARED_MIB * MIB;
}

/** The commit at which the task left its base, or that was squashed into it. Once it is merged, or the base is gone, only the record knows. */
export async function forkOf(git: Git, task: Task, tip: string): Promise<string> {
  const recorded = readRecord(task).base_commit;
  const bases = await tipsOfBase(git, task.base_branch);
  if (recorded && (task.status === 'merged' || bases.length === 0)) return recorded;
  const [local = await tipOfBase(git, task.base_branch), ...others] = bases;
  const squashed = await latestSquash(git, task, local, tip);
  if (squashed) return squashed;
  // Against both, since an agent may have rebased onto a base that is newer at `origin`.
  return (await git.ask('merge-base', tip, local, ...others)) ?? local;
}

/** `--raw` lists every file first, and `--numstat` then gives their counts. */
function parseChanges(fields: string[]): ChangedFile[] {
  const rest = fields.reverse();
  const take = (): string => rest.pop() ?? '';
  const files: ChangedFile[] = [];
  while (rest.at(-1)?.startsWith(':')) {
    const letter = take().split(' ').at(-1)?.charAt(0) ?? '';
    const oldPath = letter === 'R' ? take() : null;
    const change = CHANGES[letter] ?? 'modified';
    files.push({ path: take(), old_path: oldPath, change, added: null, removed: null });
  }

  const byPath = new Map(files.map((file) => [file.path, file]));
  while (rest.length > 0) {
    const [, added, removed, named] = /^(\S+)\t(\S+)\t(.*)$/s.exec(take()) ?? [];
    // A rename has no name here, and is followed by its old path and its new one.
    if (!named) take();
    const file = byPath.get(named || take());
    if (file && added !== '-') Object.assign(file, { added: Number(added), removed: Number(removed) });
  }
  return files;
}
