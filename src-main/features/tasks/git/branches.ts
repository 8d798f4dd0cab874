import path from 'node:path';
import { BRANCH_PREFIX } from '../layout.ts';
import { refusal } from '../refusals/refusal.ts';
import type { Git } from './git.ts';

const LOCAL = 'refs/heads/';
const REMOTE = 'refs/remotes/origin/';

export function localRef(branch: string): string {
  return `${LOCAL}${branch}`;
}

export function remoteRef(branch: string): string {
  return `${REMOTE}${branch}`;
}

/** By its whole name, the commit of each of these refs, and of each below one that ends in a slash. */
export async function readTips(git: Git, refs: string[]): Promise<Map<string, string>> {
  const found = await git.lines('for-each-ref', '--format=%(refname) %(objectname)', ...new Set(refs));
  return new Map(found.map((line) => line.split(' ') as [string, string]));
}

/** The commits of a base branch: the local one's first, then that of `origin`. */
export async function tipsOfBase(git: Git, base: string): Promise<string[]> {
  const refs = [localRef(base), remoteRef(base)];
  // Matched by name, since a revision such as `main~1` is no branch to merge into.
  const commits = await readTips(git, refs);
  return refs.flatMap((ref) => commits.get(ref) ?? []);
}

export async function tipOfBase(git: Git, base: string): Promise<string> {
  const [tip] = await tipsOfBase(git, base);
  if (tip) return tip;
  await refuseIfEmpty(git);
  throw refusal('baseNotFound', { base });
}

/** Local branches and those of `origin`, the most recently changed first. */
export async function listBranches(git: Git): Promise<string[]> {
  const refs = await git.lines('for-each-ref', '--sort=-committerdate', '--format=%(refname)', LOCAL, REMOTE);
  const names = refs.map((ref) => ref.slice(ref.startsWith(LOCAL) ? LOCAL.length : REMOTE.length));
  return [...new Set(names)].filter((name) => name !== 'HEAD');
}

/** `main` where it exists, and otherwise the repository's own. */
export async function defaultBranch(git: Git): Promise<string> {
  const branches = await listBranches(git);
  const ofOrigin = await git.ask('symbolic-ref', '--quiet', `${REMOTE}HEAD`);
  const ofNewRepositories = await git.ask('config', 'init.defaultBranch');
  const checkedOut = await git.ask('symbolic-ref', '--quiet', 'HEAD');
  const preferred = [
    'main',
    ofOrigin?.slice(REMOTE.length),
    ofNewRepositories,
    'master',
    checkedOut?.slice(LOCAL.length),
    ...branches.filter((name) => !name.startsWith(BRANCH_PREFIX)),
  ];
  const chosen = preferred.find((name) => name && branches.includes(name));
  if (chosen) return chosen;
  await refuseIfEmpty(git);
  throw refusal('noBranches', { folder: git.folder });
}

/** Git cannot have both a branch `agency` and a branch `agency/1-fix`. */
export async function refuseIfPrefixIsBranch(git: Git): Promise<void> {
  const name = BRANCH_PREFIX.slice(0, -1);
  if ((await git.commitOf(localRef(name))) === null) return;
  throw refusal('branchInTheWay', { branch: name });
}

/** The commit that a linked worktree is on. Git knows it even when the worktree's folder is gone. */
export function headOf(git: Git, adminFolder: string): Promise<string | null> {
  return git.commitOf(`worktrees/${path.basename(adminFolder)}/HEAD`);
}

/** The checkouts that are on a branch. */
export async function checkoutsOn(git: Git, branch: string): Promise<string[]> {
  const entries = (await git.run('worktree', 'list', '--porcelain')).split('\n\n');
  return entries
    .map((entry) => entry.split('\n'))
    .filter((lines) => lines.includes(`branch ${localRef(branch)}`))
    .map(([first = '']) => first.slice('worktree '.length));
}

async function refuseIfEmpty(git: Git): Promise<void> {
  if (await git.run('rev-list', '--max-count=1', '--all')) return;
  throw refusal('emptyRepository', { folder: git.folder });
}
