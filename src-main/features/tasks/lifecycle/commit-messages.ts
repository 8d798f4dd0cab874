import { capitalised } from '../../../contract/text/display-text.ts';
import type { Git } from '../git/git.ts';
import { branchOf } from '../layout.ts';
import type { Task } from './task.ts';

/** For a squash or a pull request. */
export interface Description {
  subject: string;
  body: string;
}

/** Made from the title and the commits that these revisions name. */
export async function describeWork(git: Git, task: Task, commits: string[]): Promise<Description> {
  const own = await readCommits(git, commits);
  // A task that was given no title has its slug for one, and its only commit says it better.
  const hasTitle = task.title.trim() !== '' && task.title !== task.slug;
  const [only] = own.length === 1 ? own : [];
  if (only && !hasTitle && only.subject !== task.slug) return only;

  const subject = hasTitle ? task.title : capitalised(task.slug.replaceAll('-', ' ').trim() || task.slug);
  if (only?.subject === task.title) return { subject, body: only.body };
  return { subject, body: listOf(own.filter((commit) => commit.subject !== task.title)) };
}

export async function squashMessage(git: Git, task: Task, commits: string[]): Promise<string> {
  const { subject, body } = await describeWork(git, task, commits);
  return `${subject}\n\n${body}`.trim();
}

export async function mergeMessage(git: Git, task: Task, commits: string[]): Promise<string> {
  return `Merge ${branchOf(task)}: ${task.title}\n\n${listOf(await readCommits(git, commits))}`.trim();
}

export function syncMessage(task: Task): string {
  return `Merge ${task.base_branch} into ${branchOf(task)}`;
}

/** The oldest first. */
async function readCommits(git: Git, commits: string[]): Promise<Description[]> {
  const format = ['--reverse', '--no-merges', '--no-show-signature', '-z', '--format=%s%n%b'];
  const messages = await git.fields('log', ...format, ...commits, '--');
  return messages.map((message) => {
    const [subject = '', ...body] = message.split('\n');
    return { subject, body: body.join('\n').trim() };
  });
}

function listOf(commits: Description[]): string {
  return commits.map(({ subject }) => `* ${subject}`).join('\n');
}
