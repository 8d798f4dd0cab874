import { promptProblem, type UpdateParams } from '../../../contract/tasks/requests.ts';
import { plural } from '../../../contract/text/quantities.ts';
import { agentNamed, loadAgencyConfig } from '../config.ts';
import { localRef, tipOfBase, tipsOfBase } from '../git/branches.ts';
import { branchOf } from '../layout.ts';
import { refusal } from '../refusals/refusal.ts';
import { gitFor, readPrompt, writeFields, type Task } from './task.ts';

export type Update = Omit<UpdateParams, 'project_root' | 'task'>;

/** Changes what a person could change in the task's file. Returns notes. */
export async function updateFields(task: Task, update: Update, isRunning: boolean): Promise<string[]> {
  const { title, base_branch: base, agent, agent_args: flags, body } = update;
  const cause = promptProblem(body ?? '');
  if (cause) throw refusal('badParams', { cause });
  const isNewAgent = agent !== undefined && agent !== task.agent;
  if (isNewAgent) agentNamed(loadAgencyConfig(task.repository.root, task.home), agent);
  const notes = base !== undefined && base !== task.base_branch ? await notesOnNewBase(task, base) : [];

  const isNewPrompt = typeof body === 'string' && body.trim() !== readPrompt(task);
  const areNewFlags = Array.isArray(flags) && flags.join('\0') !== (task.agent_args ?? []).join('\0');
  writeFields(
    task,
    { title, base_branch: base, agent, agent_args: areNewFlags ? flags : undefined },
    isNewPrompt ? body : undefined,
  );

  if (isNewAgent && task.status !== 'draft') {
    notes.push(`${agent} begins a new conversation at the next start, with the prompt.`);
  } else if (isNewPrompt && (isRunning || task.status !== 'draft')) {
    notes.push('Its agent gets the new prompt when it is started afresh.');
  }
  if (areNewFlags && isRunning) notes.push('The new flags count from its next start.');
  return notes;
}

/** Its branch stays where it is, so a merge would also bring what only the old base has. */
async function notesOnNewBase(task: Task, base: string): Promise<string[]> {
  const git = gitFor(task);
  const newBase = await tipOfBase(git, base);
  const tip = await git.commitOf(localRef(branchOf(task)));
  const [oldBase] = await tipsOfBase(git, task.base_branch);
  const fork = tip && oldBase && (await git.ask('merge-base', tip, oldBase));
  const count = fork ? await git.count(fork, `^${newBase}`) : 0;
  if (count === 0) return [];
  return [
    `Its branch has ${plural(count, 'commit')} of ${task.base_branch} that ${base} lacks, which a merge would bring along.`,
  ];
}
