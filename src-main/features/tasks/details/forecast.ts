import { mkdirSync } from 'node:fs';
import path from 'node:path';
import { withTemporaryFolder } from '../../../system/temporary-folder.ts';
import type { Git } from '../git/git.ts';
import { pathsChangedInEach } from '../git/history.ts';
import { EXIT_USAGE } from '../git/trial.ts';
import { editsAsCommits, type Edits } from './edits-as-commits.ts';

/** A task that is behind its base. */
export interface Candidate {
  worktree: string;
  head: string;
  base: string;
  /** Whether it has commits that the base lacks. */
  isAhead: boolean;
  uncommitted: string[];
}

const MERGE_EACH = ['merge-tree', '--stdin', '--name-only', '--no-messages', '--allow-unrelated-histories'];

/** For each, the files that would conflict in a merge. A git older than 2.39 foresees none. */
export async function forecastConflicts(
  git: Git,
  gitFolder: string,
  candidates: Candidate[],
): Promise<Map<Candidate, string[]>> {
  if (candidates.length === 0) return new Map();
  // The app asks every few seconds, so what the trials make is kept out of the repository.
  return withTemporaryFolder('objects', async (folder) => {
    mkdirSync(path.join(folder, 'pack'));
    const apart = git.withVariables({
      GIT_OBJECT_DIRECTORY: folder,
      GIT_ALTERNATE_OBJECT_DIRECTORIES: JSON.stringify(path.join(gitFolder, 'objects')),
    });
    return tryEach(apart.withSetting('core.fsync', 'none'), candidates);
  });
}

async function tryEach(git: Git, candidates: Candidate[]): Promise<Map<Candidate, string[]>> {
  const atStake = await editsAtStake(git, candidates);
  const commits = await editsAsCommits(git, [...atStake.values()]);
  const tips = new Map([...atStake.keys()].map((each, index) => [each, commits[index]]));
  const tried = candidates.filter((each) => each.isAhead || tips.has(each));
  if (tried.length === 0) return new Map();

  const input = tried.map((each) => `${each.base} ${tips.get(each) ?? each.head}\n`).join('');
  const result = await git.start(MERGE_EACH, { input });
  if (result.exitCode === EXIT_USAGE) return new Map();
  if (result.failed) throw git.failure(MERGE_EACH, result);
  // Each answer is whether it is clean, its tree, and the files that conflict.
  const answers = result.stdout.split('\0\0').map((answer) => answer.split('\0').slice(2));
  return new Map(tried.map((each, index) => [each, answers[index] ?? []]));
}

/** The uncommitted files that the base has otherwise. The rest cannot conflict. */
async function editsAtStake(git: Git, candidates: Candidate[]): Promise<Map<Candidate, Edits>> {
  const edited = candidates.filter(({ uncommitted }) => uncommitted.length > 0);
  const differing = await pathsChangedInEach(
    git,
    edited.map(({ head, base }) => ({ from: head, to: base })),
  );
  const atStake = new Map<Candidate, Edits>();
  for (const [index, each] of edited.entries()) {
    const files = each.uncommitted.filter((file) => differing[index]?.has(file));
    if (files.length > 0) atStake.set(each, { ...each, files });
  }
  return atStake;
}
