import { cpSync, readFileSync, rmSync } from 'node:fs';
import path from 'node:path';
import { isWithin } from '../../../core/processes/protection.ts';
import { runningGits } from '../processes/running-git.ts';
import type { Git } from './git.ts';
import { changesOf, locksIn, statOf, type Change, type Step } from './step.ts';
import { isGarbled, removeEmptyParents, withScratchIndex } from './working-files.ts';

type Side = keyof Step;

/**
 * Puts back the files of a step that was cut short or refused. One that holds anything but what git wrote is left
 * alone, or with `asideIn` is copied there first. Returns those.
 */
export async function undoHalfStep(git: Git, step: Step, asideIn?: string): Promise<string[]> {
  const changes = await changesOf(git, step);
  if (changes.some((change) => isGarbled(change.path))) {
    // Node cannot name files that are not UTF-8. Git reverses the step if it was complete, or else changes nothing.
    await git.start(['update-index', '-q', '--refresh']);
    await git.start(['read-tree', '-m', '-u', step.to, step.from]);
  }
  const touched = await filesUnlike(git, changes, 'from');
  const edited = await editedAmong(git, touched);
  if (asideIn) {
    for (const file of edited) cpSync(path.join(git.folder, file), path.join(asideIn, file));
  }
  const isOurs = ({ path: file }: Change): boolean => asideIn !== undefined || !edited.includes(file);

  // These go first, so that a full disk has room for what they replaced.
  for (const { path: file } of touched.filter(isOurs)) {
    rmSync(path.join(git.folder, file));
    removeEmptyParents(git.folder, file);
  }
  const paths = changes.filter(isOurs).map((change) => change.path);
  await resetInIndex(git, step.from, paths);
  const missing = new Set(await git.fields('ls-files', '-z', '--deleted'));
  const input = paths.filter((file) => missing.has(file)).join('\0');
  await git.output(['checkout-index', '-z', '--stdin'], { input });
  return edited;
}

/** Gives these paths in the index the versions of a commit. An index that has them is not written. */
export async function resetInIndex(git: Git, commit: string, paths: string[]): Promise<void> {
  const staged = new Set(await stagedSince(git, commit));
  const input = paths.filter((file) => staged.has(file)).join('\0');
  if (input === '') return;
  const fromInput = ['--pathspec-from-file=-', '--pathspec-file-nul'];
  await git.output(['--literal-pathspecs', 'reset', '--quiet', ...fromInput, commit], { input });
}

export function stagedSince(git: Git, commit: string): Promise<string[]> {
  return git.fields('diff-index', '--cached', '--name-only', '-z', commit, '--');
}

/** A merge starts only with no locks, so when no git runs in the checkout, they are those of the git that died. */
export async function removeDeadLocks(git: Git): Promise<void> {
  const locks = locksIn(git);
  if (locks.length === 0) return;
  const isInUse = (await runningGits()).some(({ folder }) => folder !== null && isWithin(git.folder, folder));
  if (isInUse) return;
  for (const lock of locks) rmSync(lock, { force: true });
}

async function editedAmong(git: Git, touched: Change[]): Promise<string[]> {
  const edited: string[] = [];
  for (const change of await filesUnlike(git, touched, 'to')) {
    const isCutShort = (await isStartOf(git, change, 'to')) || (await isStartOf(git, change, 'from'));
    if (!isCutShort) edited.push(change.path);
  }
  return edited;
}

/** The changes whose file exists, and differs from its version on that side of the step. */
function filesUnlike(git: Git, changes: Change[], side: Side): Promise<Change[]> {
  const present = changes.filter((change) => statOf(git, change.path)?.isDirectory() === false);
  const entries = present.flatMap(({ path: file, [side]: version }) =>
    version ? `${version.mode} ${version.object}\t${file}\0` : [],
  );
  return withScratchIndex(git, null, async (scratch) => {
    await scratch.output(['update-index', '-z', '--index-info'], { input: entries.join('') });
    const modified = new Set(await scratch.fields('ls-files', '-z', '--modified'));
    return present.filter((change) => !change[side] || modified.has(change.path));
  });
}

/** Whether the file is what a full disk, or a git that was killed, leaves of that version. */
async function isStartOf(git: Git, change: Change, side: Side): Promise<boolean> {
  const version = change[side];
  if (!version || !statOf(git, change.path)?.isFile()) return false;
  const written = readFileSync(path.join(git.folder, change.path), 'latin1');
  const args = ['cat-file', '--filters', `--path=${change.path}`, version.object];
  const { stdout } = await git.start(args, { encoding: 'latin1', maxBuffer: written.length + 1 });
  return stdout.startsWith(written);
}
