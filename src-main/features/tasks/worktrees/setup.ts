import { existsSync, lstatSync } from 'node:fs';
import { cp, mkdir, rename, rm } from 'node:fs/promises';
import path from 'node:path';
import type { NonEmpty } from '../../../contract/collections.ts';
import { isWithin } from '../../../core/processes/protection.ts';
import type { Git } from '../git/git.ts';
import { realPath } from '../git/links.ts';
import { worktreeOf } from '../layout.ts';
import { setupMarkOf } from '../lifecycle/record.ts';
import type { Task } from '../lifecycle/task.ts';

/** Its arguments are the set-up, the file that marks its success, and the agent's command line. */
const SETUP_THEN_AGENT = `/bin/sh -c "$1" || {
  code=$?
  echo "honk: the set-up exited with code $code, so the agent was not started" >&2
  exit $code
}
: >"$2"
shift 2
exec "$@"`;

export function isSetUp(task: Task): boolean {
  return existsSync(setupMarkOf(task));
}

/** One process on one terminal, which becomes the agent, so that the set-up can be watched, answered and stopped. */
export function afterSetup(task: Task, setup: string, command: NonEmpty<string>): NonEmpty<string> {
  return ['/bin/sh', '-c', SETUP_THEN_AGENT, 'honk-setup', setup, setupMarkOf(task), ...command];
}

/** Copies from the main checkout what the worktree lacks. Returns a note for each that it leaves out. */
export async function copyIgnored(git: Git, task: Task, files: string[]): Promise<string[]> {
  const notes: string[] = [];
  for (const file of files) {
    const source = path.resolve(task.repository.root, file);
    const destination = path.resolve(worktreeOf(task), file);
    if (lstatSync(destination, { throwIfNoEntry: false })) continue;
    const objection = await objectionTo(git, task, file);
    if (objection) notes.push(`${file} was not copied: ${objection}.`);
    else await copyWhole(realPath(source), destination, `${worktreeOf(task)}.copying`);
  }
  return notes;
}

async function objectionTo(git: Git, task: Task, file: string): Promise<string | null> {
  const { root } = task.repository;
  const worktree = realPath(worktreeOf(task));
  const source = path.resolve(root, file);
  if (!existsSync(source)) {
    return file.includes('*') ? 'name each file, and no pattern' : `there is none in ${root}`;
  }
  if (!isWithin(root, realPath(source))) return 'it leads out of the repository';
  if (isWithin(realPath(source), worktree)) return 'it holds the worktree itself';
  if (!isWithin(worktree, realPath(nearestExisting(path.resolve(worktree, file))))) {
    return 'its folder in the worktree is a link that leads elsewhere';
  }
  const asInGit = lstatSync(realPath(source)).isDirectory()
    ? `${path.normalize(file).replace(/\/$/, '')}/`
    : file;
  const isIgnored = (await git.at(worktree).ask('check-ignore', '--', asInGit)) !== null;
  return isIgnored ? null : 'git does not ignore it on this branch, so the agent could commit it';
}

function nearestExisting(file: string): string {
  return existsSync(file) ? file : nearestExisting(path.dirname(file));
}

/** By way of a draft, since half a copy would later pass for the agent's own version. */
async function copyWhole(source: string, destination: string, draft: string): Promise<void> {
  await rm(draft, { recursive: true, force: true });
  await cp(source, draft, { recursive: true, verbatimSymlinks: true });
  await mkdir(path.dirname(destination), { recursive: true });
  await rename(draft, destination);
}
