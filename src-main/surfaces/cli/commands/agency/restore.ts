import { nameKeptFiles, nameOf, type RemovedTask } from '../../../../contract/tasks/tasks.ts';
import { escapeControls } from '../../../../contract/text/display-text.ts';
import { describeAge, plural } from '../../../../contract/text/quantities.ts';
import { SECOND_MS } from '../../../../contract/units.ts';
import { THIS_PROCESS } from '../../../../features/tasks/client/connection.ts';
import type { Repository } from '../../../../features/tasks/git/repository.ts';
import type { TaskName } from '../../../../features/tasks/layout.ts';
import { findByWord } from '../../../../features/tasks/lifecycle/catalog.ts';
import { openRepository } from '../../../../features/tasks/lifecycle/known-projects.ts';
import { restoreTask } from '../../../../features/tasks/operations/restore.ts';
import { isRefusal, refusal } from '../../../../features/tasks/refusals/refusal.ts';
import { listArchives, listRemoved } from '../../../../features/tasks/removed/listing.ts';
import type { CommandResult } from '../../command-result.ts';
import { action, oneLine, printNotes } from './action.ts';
import { folderOf, type RepoFlag } from './operand.ts';

export const run = action('restore', async (flags: RepoFlag, word) => {
  const repository = openRepository(folderOf(flags));
  if (word === '') return listOf(listRemoved(repository));
  const { id, slug } = findRemoved(repository, word);
  const address = { project_root: repository.current, task: { id, slug } };
  const outcome = await restoreTask.run(address, THIS_PROCESS);
  return oneLine(`${id} ${slug} Restored`, outcome, true);
});

function findRemoved(repository: Repository, word: string): TaskName {
  try {
    return findByWord(listArchives(repository), word, repository);
  } catch (error) {
    throw isRefusal(error, 'taskNotFound') ? refusal('removedTaskNotFound', { name: word }) : error;
  }
}

function listOf(removed: RemovedTask[]): CommandResult {
  const summary = `${plural(removed.length, 'removed task')} can be restored`;
  const width = removed.reduce((widest, task) => Math.max(widest, nameOf(task).length), 0);
  return {
    code: 'ok',
    summary,
    facts: { removed },
    render() {
      for (const task of removed) process.stdout.write(`${nameOf(task).padEnd(width)}  ${describe(task)}\n`);
      if (removed.length > 0) printNotes(['Bring one back with: honk agency restore NAME']);
      else printNotes(['No removed task is kept here.']);
    },
  };
}

function describe(task: RemovedTask): string {
  const age = describeAge((Date.now() - Date.parse(task.removed_at)) / SECOND_MS);
  const files = task.file_count > 0 ? `; keeps ${nameKeptFiles(task)}` : '';
  return escapeControls(`${task.title}  [removed ${age}${files}]`);
}
