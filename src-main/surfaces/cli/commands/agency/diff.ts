import path from 'node:path';
import { createInterface } from 'node:readline';
import type { Readable } from 'node:stream';
import { text } from 'node:stream/consumers';
import { sum } from '../../../../contract/collections.ts';
import type { ChangedFile, TaskChanges } from '../../../../contract/tasks/changes.ts';
import { escapeControls } from '../../../../contract/text/display-text.ts';
import { plural } from '../../../../contract/text/quantities.ts';
import { isWithin } from '../../../../core/processes/protection.ts';
import { THIS_PROCESS } from '../../../../features/tasks/client/connection.ts';
import { Git } from '../../../../features/tasks/git/git.ts';
import { uncommittedFiles } from '../../../../features/tasks/git/working-files.ts';
import { worktreeOf } from '../../../../features/tasks/layout.ts';
import { compare, notesOnWorktree, type Comparison } from '../../../../features/tasks/lifecycle/changes.ts';
import { readTask } from '../../../../features/tasks/lifecycle/known-projects.ts';
import type { Task } from '../../../../features/tasks/lifecycle/task.ts';
import { taskChanges } from '../../../../features/tasks/operations/changes.ts';
import { usageError, type CommandResult } from '../../command-result.ts';
import { printPaged } from '../../pager.ts';
import { Page, type OutputFlags } from '../../render/page.ts';
import { action, printNotes } from './action.ts';
import { taskAt, type RepoFlag } from './operand.ts';

/** Wider names push their own counts along, and not those of every other file. */
const MAX_NAME_WIDTH = 60;

interface DiffFlags extends RepoFlag, OutputFlags {
  stat?: boolean;
  pager?: boolean;
}

export const run = action('diff', async (flags: DiffFlags, word, ...paths) => {
  const address = await taskAt(flags, word);
  const task = readTask(address);
  const pathspecs = await pathspecsOf(paths, task, flags);
  const limited = (comparison: Comparison): Comparison => ({
    ...comparison,
    diff: [...comparison.diff, '--', ...pathspecs],
  });
  if (!flags.stat && !flags.json) {
    await compare(task, (comparison) => printPatch(task, limited(comparison), flags));
    const hasMissed =
      paths.length > 0 && (await taskChanges.run({ ...address, pathspecs }, THIS_PROCESS)).files.length === 0;
    if (hasMissed) printNotes([`The task has changed nothing in ${paths.join(', ')}.`]);
    return 0;
  }
  const result = statOf(await taskChanges.run({ ...address, pathspecs }, THIS_PROCESS));
  if (flags.stat) return result;
  const patch = (await compare(task, (comparison) => comparison.git.output(limited(comparison).diff))) ?? '';
  return { ...result, facts: { ...result.facts, patch } };
});

/** A path means what it would to git here, so that the shell can complete it in any checkout. With --repo, it is from the top. */
async function pathspecsOf(paths: string[], task: Task, { repo }: RepoFlag): Promise<string[]> {
  if (paths.length === 0) return [];
  const prefix = repo ? '' : await new Git(process.cwd()).run('rev-parse', '--show-prefix');
  const checkouts = [worktreeOf(task), task.repository.current, task.repository.root];
  return paths.map((given) => {
    const checkout = checkouts.find((folder) => isWithin(folder, given));
    const fromTop = checkout ? path.relative(checkout, given) : path.join(prefix, given);
    const isOutside = (path.isAbsolute(given) && !checkout) || fromTop.split('/')[0] === '..';
    if (isOutside) throw usageError(`${escapeControls(given)} is outside the repository`);
    return `:(top)${fromTop.replace(/^\.\/?$/, '')}`;
  });
}

/** Piped, it is git's own bytes, for another program to read. */
async function printPatch(
  task: Task,
  { git, diff, hasWorktree }: Comparison,
  flags: DiffFlags,
): Promise<void> {
  const pager = process.stdout.isTTY && flags.pager !== false ? await pagerOf(git) : null;
  // No time limit, since a person may be reading it in a pager.
  const child = git.start(diff, { buffer: false, timeout: 0 });
  const complaint = text(child.stderr);
  let hasReaderLeft = false;
  const leave = (): void => {
    hasReaderLeft = true;
    child.stdout.destroy();
  };
  process.stdout.once('error', leave);
  if (process.stdout.isTTY) {
    await printPaged(forReading(child.stdout, flags), pager);
    if (!child.stdout.readableEnded) leave();
  } else child.stdout.pipe(process.stdout);

  const result = await child;
  if (result.failed && !hasReaderLeft) throw git.failure(diff, { ...result, stderr: await complaint });
  if (hasWorktree) printNotes(await notesOnWorktree(git, task, await uncommittedFiles(git.at(git.folder))));
}

/** The one that `git diff` would use. */
async function pagerOf(git: Git): Promise<string | null> {
  const forDiffs = await git.ask('config', 'pager.diff');
  if (forDiffs && /^(false|no|off|0)$/i.test(forDiffs)) return null;
  const isCommand = forDiffs && !/^(true|yes|on|1)$/i.test(forDiffs);
  return isCommand ? forDiffs : git.run('var', 'GIT_PAGER');
}

async function* forReading(patch: Readable, flags: OutputFlags): AsyncGenerator<string> {
  const { style } = new Page(process.stdout, flags);
  const inHunk: Record<string, (line: string) => string> = {
    '+': style.green,
    '-': style.red,
    '@': style.cyan,
  };
  let isInHeader = false;
  for await (const line of createInterface({ input: patch, crlfDelay: Infinity })) {
    if (line.startsWith('diff ')) isInHeader = true;
    if (line.startsWith('@@')) isInHeader = false;
    const paint = isInHeader ? style.bold : (inHunk[line.charAt(0)] ?? String);
    // What an agent wrote must not drive the terminal, or hide a line from its reviewer.
    const safe = line.split('\t').map(escapeControls).join('\t');
    yield `${paint(safe)}\n`;
  }
}

function statOf(changes: TaskChanges): CommandResult {
  const { files, commits, uncommitted: edited } = changes;
  const lines = `+${sum(files, ({ added }) => added ?? 0)} -${sum(files, ({ removed }) => removed ?? 0)}`;
  const pending = edited > 0 ? `, ${plural(edited, 'file')} uncommitted` : '';
  const summary = `${plural(files.length, 'file')} changed, ${lines}, ${plural(commits, 'commit')}${pending}`;
  return {
    code: 'ok',
    summary,
    facts: changes,
    render() {
      const widest = files.reduce((width, file) => Math.max(width, labelOf(file).length), 0);
      const width = Math.min(widest, MAX_NAME_WIDTH);
      const rows = files.map((file) => `${labelOf(file).padEnd(width)}  ${countsOf(file)}\n`);
      process.stdout.write(`${rows.join('')}${summary}\n`);
      printNotes(changes.notes);
    },
  };
}

function labelOf({ change, path: file, old_path: oldPath }: ChangedFile): string {
  const name = oldPath === null ? file : `${oldPath} -> ${file}`;
  return `${change.charAt(0).toUpperCase()} ${escapeControls(name)}`;
}

function countsOf({ added, removed }: ChangedFile): string {
  return added === null ? 'binary or large' : `+${added} -${removed}`;
}
