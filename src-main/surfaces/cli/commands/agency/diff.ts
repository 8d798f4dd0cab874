import { once } from 'node:events';
import { createInterface } from 'node:readline';
import type { Readable } from 'node:stream';
import { text } from 'node:stream/consumers';
import { sum } from '../../../../contract/collections.ts';
import type { ChangedFile, TaskChanges } from '../../../../contract/tasks/changes.ts';
import { escapeControls } from '../../../../contract/text/display-text.ts';
import { plural } from '../../../../contract/text/quantities.ts';
import { THIS_PROCESS } from '../../../../features/tasks/client/connection.ts';
import { uncommittedFiles } from '../../../../features/tasks/git/working-files.ts';
import { compare, notesOnWorktree, type Comparison } from '../../../../features/tasks/lifecycle/changes.ts';
import { readTask } from '../../../../features/tasks/lifecycle/known-projects.ts';
import type { Task } from '../../../../features/tasks/lifecycle/task.ts';
import { taskChanges } from '../../../../features/tasks/operations/changes.ts';
import type { CommandResult } from '../../command-result.ts';
import { Page, type OutputFlags } from '../../render/page.ts';
import { action, printNotes } from './action.ts';
import { taskAt, type RepoFlag } from './operand.ts';

/** Wider names push their own counts along, and not those of every other file. */
const MAX_NAME_WIDTH = 60;

interface DiffFlags extends RepoFlag, OutputFlags {
  stat?: boolean;
}

export const run = action('diff', async (flags: DiffFlags, word) => {
  const address = await taskAt(flags, word);
  const task = readTask(address);
  if (!flags.stat && !flags.json) {
    await compare(task, (comparison) => printPatch(task, comparison, flags));
    return 0;
  }
  const result = statOf(await taskChanges.run(address, THIS_PROCESS));
  if (flags.stat) return result;
  const patch = (await compare(task, ({ git, diff }) => git.output(diff))) ?? '';
  return { ...result, facts: { ...result.facts, patch } };
});

/** Piped, it is git's own bytes, for another program to read. */
async function printPatch(
  task: Task,
  { git, diff, hasWorktree }: Comparison,
  flags: OutputFlags,
): Promise<void> {
  // No time limit, since a person may be reading it in a pager.
  const child = git.start(diff, { buffer: false, timeout: 0 });
  const complaint = text(child.stderr);
  let hasReaderLeft = false;
  process.stdout.once('error', () => {
    hasReaderLeft = true;
    child.stdout.destroy();
  });
  if (process.stdout.isTTY) await printForReading(child.stdout, flags);
  else child.stdout.pipe(process.stdout);

  const result = await child;
  if (result.failed && !hasReaderLeft) throw git.failure(diff, { ...result, stderr: await complaint });
  if (hasWorktree) printNotes(await notesOnWorktree(git, task, await uncommittedFiles(git.at(git.folder))));
}

async function printForReading(patch: Readable, flags: OutputFlags): Promise<void> {
  const { style } = new Page(process.stdout, flags);
  const inHunk: Record<string, (line: string) => string> = {
    '+': style.green,
    '-': style.red,
    '@': style.cyan,
  };
  let isInHeader = false;
  const lines = createInterface({ input: patch, crlfDelay: Infinity }).on('line', (line) => {
    if (line.startsWith('diff ')) isInHeader = true;
    if (line.startsWith('@@')) isInHeader = false;
    const paint = isInHeader ? style.bold : (inHunk[line.charAt(0)] ?? String);
    // What an agent wrote must not drive the terminal, or hide a line from its reviewer.
    const safe = line.split('\t').map(escapeControls).join('\t');
    process.stdout.write(`${paint(safe)}\n`);
  });
  await once(lines, 'close');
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

function labelOf({ change, path, old_path: oldPath }: ChangedFile): string {
  const name = oldPath === null ? path : `${oldPath} -> ${path}`;
  return `${change.charAt(0).toUpperCase()} ${escapeControls(name)}`;
}

function countsOf({ added, removed }: ChangedFile): string {
  return added === null ? 'binary or large' : `+${added} -${removed}`;
}
