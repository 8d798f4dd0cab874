import { lstatSync } from 'node:fs';
import path from 'node:path';
import { unlessMissing } from '../../../system/files.ts';
import type { Git } from '../git/git.ts';

export interface Edits {
  worktree: string;
  head: string;
  files: string[];
}

/** A commit needs a branch while it is imported. The last command drops that, so it is never written. */
const BRANCH = 'refs/agency/trial';
/** The date is far off, since git searches the whole history for the ancestors of a commit that is older than its parents. */
const COMMITTER = 'Honk <> 3786912000 +0000';
const OWNER_EXECUTES = 0o100;

/**
 * For each, a commit on top of `head` with these files as they are now. Two runs of git serve them all, where an
 * index would take three for each. An edit to a link, a folder or a file whose name git would quote is left out.
 */
export async function editsAsCommits(git: Git, all: Edits[]): Promise<string[]> {
  if (all.length === 0) return [];
  const entries = all.map(({ worktree, files }) =>
    files
      .filter((file) => !/^"|\n/.test(file))
      .map((file) => {
        const whole = path.join(worktree, file);
        return { file, whole, stats: unlessMissing(() => lstatSync(whole)) };
      }),
  );
  const plainFiles = entries.flat().filter(({ stats }) => stats?.isFile());
  const input = plainFiles.map(({ whole }) => `${whole}\n`).join('');
  const blobs = (await git.output(['hash-object', '-w', '--stdin-paths'], { input })).split('\n');
  const blobOf = new Map(plainFiles.map(({ whole }, index) => [whole, blobs[index]]));

  const commands = all.flatMap(({ head }, index) => {
    const changes = (entries[index] ?? []).flatMap(({ file, whole, stats }) => {
      if (!stats) return `D ${file}`;
      const mode = stats.mode & OWNER_EXECUTES ? '755' : '644';
      return stats.isFile() ? `M ${mode} ${blobOf.get(whole)} ${file}` : [];
    });
    return [
      `commit ${BRANCH}`,
      'mark :1',
      `committer ${COMMITTER}`,
      'data 0',
      `from ${head}`,
      ...changes,
      '',
      'get-mark :1',
    ];
  });
  // Objects that stay packed are not written one by one.
  const importing = ['-c', 'fastimport.unpackLimit=0', 'fast-import', '--quiet'];
  const commits = await git.output(importing, { input: [...commands, `reset ${BRANCH}`, ''].join('\n') });
  return commits.trimEnd().split('\n');
}
