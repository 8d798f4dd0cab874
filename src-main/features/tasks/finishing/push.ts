import path from 'node:path';
import { nameFiles } from '../../../contract/tasks/changes.ts';
import { nameOf } from '../../../contract/tasks/tasks.ts';
import { plural } from '../../../contract/text/quantities.ts';
import { localRef, tipOfBase, tipsOfBase } from '../git/branches.ts';
import type { Git } from '../git/git.ts';
import { findOpenWork } from '../git/open-work.ts';
import { commitsMadeIn } from '../git/reflog.ts';
import { uncommittedFiles } from '../git/working-files.ts';
import { branchOf, worktreeOf } from '../layout.ts';
import { describeWork } from '../lifecycle/commit-messages.ts';
import { foreignCommitsIn } from '../lifecycle/finished-work.ts';
import { readRecord } from '../lifecycle/record.ts';
import { gitFor, type Task } from '../lifecycle/task.ts';
import { refusal } from '../refusals/refusal.ts';
import { adminFolderOfTask } from '../worktrees/discard.ts';
import { refuseWithoutWorktree } from '../worktrees/visit.ts';
import { Forge } from './pull-request.ts';

export interface Pushed {
  remote: string;
  branch: string;
  /** False when the remote had it already. */
  pushed: boolean;
  /** Of its pull request, when one was asked for. */
  url: string | null;
  notes: string[];
}

/** Pushes the task's commits as its branch. All that is missing for a pull request is found out first. */
export async function pushWork(task: Task, wantsRequest: boolean, env: NodeJS.ProcessEnv): Promise<Pushed> {
  await refuseWithoutWorktree(task);
  const inside = gitFor(task, env).at(worktreeOf(task));
  const branch = branchOf(task);
  const remote = await remoteFor(inside, task);
  const forge = wantsRequest ? new Forge(inside.folder, env) : null;
  const uncommitted = await uncommittedFiles(inside);
  const { tip, commits } = await workToPush(inside, task, uncommitted);

  const { address, pusher } = await reach(inside, task, remote);
  const theirs = await tipAt(pusher, address, branch);
  if (theirs !== tip) {
    const lease = await leaseFor(inside, task, { remote, theirs, tip });
    const args = ['push', '--quiet', ...lease, '--', remote, `${tip}:${localRef(branch)}`];
    const result = await pusher.start(args);
    // A pre-push hook's tests and linters print to stdout.
    if (result.failed) {
      throw pusher.failure(args, { ...result, stderr: `${result.stdout}\n${result.stderr}` });
    }
  }

  const notes =
    uncommitted.length > 0 ? [`Not committed, and so not pushed: ${nameFiles(uncommitted)}.`] : [];
  notes.push(...(await notesOnBase(inside, task, remote, tip)));
  const request = { branch, remote, base: task.base_branch };
  const url = forge && (await forge.pullRequest(request, await describeWork(inside, task, commits)));
  return { remote, branch, pushed: theirs !== tip, url, notes };
}

/** The remote that a push would go to. It throws whatever would refuse that push before the network is needed. */
export async function foreseePush(task: Task, env: NodeJS.ProcessEnv): Promise<string> {
  await refuseWithoutWorktree(task);
  const inside = gitFor(task, env).at(worktreeOf(task));
  const remote = await remoteFor(inside, task);
  await workToPush(inside, task, await uncommittedFiles(inside));
  return remote;
}

/** The task began at the local base, which may have commits that were never pushed. */
async function notesOnBase(
  git: Git,
  { base_branch: base }: Task,
  remote: string,
  tip: string,
): Promise<string[]> {
  const pushedBase = await git.commitOf(`refs/remotes/${remote}/${base}`);
  const fork = await git.ask('merge-base', tip, await tipOfBase(git, base));
  const count = pushedBase && fork ? await git.count(fork, `^${pushedBase}`) : 0;
  return count > 0
    ? [`It also has ${plural(count, 'commit')} of your ${base} that ${remote}/${base} lacks.`]
    : [];
}

/** Git's own order, and then the only one that there is. */
async function remoteFor(git: Git, task: Task): Promise<string> {
  const remotes = await git.lines('remote');
  const preferred = [
    await git.ask('config', `branch.${branchOf(task)}.pushRemote`),
    await git.ask('config', 'remote.pushDefault'),
    await git.ask('config', `branch.${branchOf(task)}.remote`),
    'origin',
    remotes.length === 1 ? remotes[0] : null,
  ];
  const chosen = preferred.find((name) => name && remotes.includes(name));
  if (chosen) return chosen;
  throw remotes.length === 0 ? refusal('noRemote') : refusal('whichRemote', { choices: remotes });
}

/** `commits` are the revisions that name what the base lacks. */
async function workToPush(
  inside: Git,
  task: Task,
  uncommitted: string[],
): Promise<{ tip: string; commits: string[] }> {
  const name = nameOf(task);
  const open = await findOpenWork(inside);
  if (open) throw refusal('otherWorkIsOpen', { task: name, ...open });
  if (readRecord(task).syncing?.is_carried) throw refusal('syncUnderWay', { task: name });
  const foreign = await foreignCommitsIn(inside, task);
  if (foreign) {
    throw refusal('onOtherBranch', {
      ...foreign,
      task: name,
      branch: branchOf(task),
      worktree: inside.folder,
    });
  }

  const tip = await inside.run('rev-parse', 'HEAD');
  const bases = await tipsOfBase(inside, task.base_branch);
  const commits = [tip, ...bases.map((base) => `^${base}`)];
  if ((await inside.count(...commits)) > 0) return { tip, commits };
  throw refusal('nothingToPush', { task: name, base: task.base_branch, files: uncommitted });
}

/** Where the remote is pushed to, which need not be where it is fetched from, and a git that finds it from the worktree. */
async function reach(inside: Git, task: Task, remote: string): Promise<{ address: string; pusher: Git }> {
  const address = await inside.run('remote', 'get-url', '--push', '--', remote);
  const isRelativePath = !path.isAbsolute(address) && !address.includes(':');
  if (!isRelativePath) return { address, pusher: inside };
  // It was meant from the main checkout. The push still runs in the worktree, whose files a pre-push hook checks.
  const whole = path.resolve(task.repository.root, address);
  return { address, pusher: inside.withSetting(`url.${whole}.insteadOf`, address) };
}

async function tipAt(git: Git, address: string, branch: string): Promise<string | null> {
  const lines = await git.lines('ls-remote', '--', address, localRef(branch));
  return lines.map((line) => line.split('\t')).find(([, ref]) => ref === localRef(branch))?.[0] ?? null;
}

/** After a rebase or an amend, the push may replace commits, but only those that this task made itself. */
async function leaseFor(
  git: Git,
  task: Task,
  { remote, theirs, tip }: { remote: string; theirs: string | null; tip: string },
): Promise<string[]> {
  if (theirs === null) return [];
  const branch = branchOf(task);
  if (await git.commitOf(theirs)) {
    const replaced = await git.lines('rev-list', theirs, `^${tip}`, '--');
    if (replaced.length === 0) return [];
    const own = await commitsMadeIn(git, adminFolderOfTask(task) ?? git.folder);
    if (replaced.every((commit) => own.has(commit))) {
      return [`--force-with-lease=${localRef(branch)}:${theirs}`];
    }
  }
  throw refusal('othersCommits', { task: nameOf(task), branch, remote });
}
