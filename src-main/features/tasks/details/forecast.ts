import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { HIDDEN_SIGNATURE, type Git } from '../git/git.ts';
import { adminFolderOf } from '../git/links.ts';

/** A task that is behind its base. */
export interface Candidate {
  worktree: string;
  head: string;
  base: string;
  /** Whether it has commits that the base lacks. */
  isAhead: boolean;
  uncommitted: string[];
}

/** Its arguments are the worktree, its index, a place for a copy of that, and its commit. */
const COMMIT_EVERYTHING = `cd "$1" && cp -p "$2" "$3" && export GIT_INDEX_FILE="$3" &&
  { git add --all --ignore-errors; git commit-tree --no-gpg-sign -m 'Made by Honk' -p "$4" "$(git write-tree)"; }`;
const MERGE_EACH = ['merge-tree', '--stdin', '--name-only', '--no-messages', '--allow-unrelated-histories'];
/** How git answers a flag that it does not know. */
const EXIT_USAGE = 129;

/** For each, the files that would conflict in a merge. A git older than 2.39 foresees none. */
export async function forecastConflicts(
  git: Git,
  candidates: Candidate[],
): Promise<Map<Candidate, string[]>> {
  const tips = await tipsWithEdits(git, await withEditsAtStake(git, candidates));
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

/** Those with an uncommitted file that the base has otherwise. The edits of the rest cannot conflict. */
async function withEditsAtStake(git: Git, candidates: Candidate[]): Promise<Candidate[]> {
  const edited = candidates.filter(({ uncommitted }) => uncommitted.length > 0);
  if (edited.length === 0) return [];
  const pairOf = ({ head, base }: Candidate): string => `${head} ${base}`;
  const pairs = [...new Set(edited.map(pairOf))];
  const args = ['diff-tree', '--stdin', '--always', '-r', '--no-renames', '--name-only', '-z'];
  const listing = await git.output(args, { input: `${pairs.join('\n')}\n` });

  // Each pair's files follow the name of its first commit.
  const differing: Set<string>[] = [];
  for (const field of listing.split('\0')) {
    if (pairs[differing.length]?.startsWith(`${field} `)) differing.push(new Set());
    else differing.at(-1)?.add(field);
  }
  return edited.filter((each) => {
    const files = differing[pairs.indexOf(pairOf(each))];
    return each.uncommitted.some((file) => files?.has(file));
  });
}

/** For each, a hidden commit that has its uncommitted work too. */
async function tipsWithEdits(git: Git, candidates: Candidate[]): Promise<Map<Candidate, string>> {
  if (candidates.length === 0) return new Map();
  const folder = mkdtempSync(path.join(tmpdir(), 'honk-index-'));
  try {
    const argumentLists = candidates.map(({ worktree, head }, index) => {
      const ownIndex = path.join(adminFolderOf(worktree) ?? worktree, 'index');
      return [worktree, ownIndex, path.join(folder, String(index)), head];
    });
    const commits = await git.withVariables(HIDDEN_SIGNATURE).forEach(COMMIT_EVERYTHING, argumentLists);
    return new Map(candidates.map((each, index) => [each, commits[index]?.trim() || each.head]));
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
