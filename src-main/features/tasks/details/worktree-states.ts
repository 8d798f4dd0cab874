import { existsSync } from 'node:fs';
import path from 'node:path';
import { MIB } from '../../../contract/units.ts';
import { logFailure } from '../../../system/log.ts';
import { readUntrustedFile } from '../../../system/untrusted-file.ts';
import type { Git } from '../git/git.ts';

export interface WorktreeState {
  head: string;
  uncommitted: string[];
  /** Of the files that git holds for unmerged, those that nobody has settled. */
  unmerged: string[];
}

/** These overrule any settings that would hide a file, or make git count commits. */
const STATUS = `git -C "$1" status --porcelain=v2 --branch --no-ahead-behind -z --no-renames \\
  --untracked-files=all --ignore-submodules=none`;
const HEAD = '# branch.oid ';
/** By its first character, how many words come before the path in an entry: changed, unmerged or untracked. */
const WORDS_BEFORE_PATH: Record<string, number> = { 1: 8, u: 10, '?': 1 };
/** Only in such a conflict does git write markers. */
const BOTH_HAVE_IT = /^u (UU|AA) /;
const MARKER = /^(<{7,}|>{7,})( |$)/m;
/** A larger file was not settled by hand. */
const MAX_READ_MIB = 8;

/** In the order of the folders. Null for one that git cannot read, which is logged. */
export async function readWorktreeStates(git: Git, folders: string[]): Promise<(WorktreeState | null)[]> {
  const listings = await git.forEach(
    STATUS,
    folders.map((folder) => [folder]),
  );
  const states = folders.map(async (folder, index) => {
    const listing = listings[index];
    if (typeof listing === 'string') return parseStatus(folder, listing.split('\0'));
    logFailure(`could not read ${folder}`, 'git status failed there');
    return null;
  });
  return Promise.all(states);
}

async function parseStatus(folder: string, entries: string[]): Promise<WorktreeState> {
  const ofFiles = entries.filter((entry) => entry.charAt(0) in WORDS_BEFORE_PATH);
  const unmerged: string[] = [];
  for (const entry of ofFiles.filter((each) => each.startsWith('u'))) {
    const file = path.join(folder, pathOf(entry));
    // Where one side deleted a file, git leaves the other's.
    const isSettled = !existsSync(file) || (BOTH_HAVE_IT.test(entry) && (await isTextWithoutMarkers(file)));
    if (!isSettled) unmerged.push(pathOf(entry));
  }
  return {
    head: entries.find((entry) => entry.startsWith(HEAD))?.slice(HEAD.length) ?? '',
    uncommitted: ofFiles.map(pathOf),
    unmerged,
  };
}

function pathOf(entry: string): string {
  return entry.split(' ').slice(WORDS_BEFORE_PATH[entry.charAt(0)]).join(' ');
}

/** An agent in a sandbox settles a file, and cannot tell git that it has. */
async function isTextWithoutMarkers(file: string): Promise<boolean> {
  const bytes = await readUntrustedFile(file, MAX_READ_MIB * MIB);
  return bytes !== null && !bytes.includes(0) && !MARKER.test(bytes.toString());
}
