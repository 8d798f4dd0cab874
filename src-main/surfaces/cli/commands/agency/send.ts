import { isLive, nameOf, statusName } from '../../../../contract/tasks/tasks.ts';
import { errorMessage } from '../../../../contract/text/display-text.ts';
import { THIS_PROCESS } from '../../../../features/tasks/client/connection.ts';
import { sendPrompt } from '../../../../features/tasks/operations/send.ts';
import { isRefusal } from '../../../../features/tasks/refusals/refusal.ts';
import { usageError, type CommandResult } from '../../command-result.ts';
import type { Run } from '../../definition.ts';
import { action, oneLine } from './action.ts';
import { taskAt, type RepoFlag } from './operand.ts';
import { readPromptFile } from './prompt-file.ts';
import { timedOut } from './wait.ts';

interface SendFlags extends RepoFlag {
  file?: string;
  wait?: boolean;
  timeout?: number;
  force?: boolean;
}

export const run: Run<SendFlags> = async (flags, operands, catalog) => {
  const [, text] = operands;
  if ((text === undefined) === (flags.file === undefined)) {
    throw usageError('give the prompt either as one argument or with --file');
  }
  return action('send', send)(flags, operands, catalog);
};

async function send(flags: SendFlags, word: string, given = ''): Promise<CommandResult> {
  const { file, wait, force, timeout: timeout_secs } = flags;
  const address = await taskAt(flags, word);
  const text = file === undefined ? given : await readPromptFile(file);
  try {
    const task = await sendPrompt.run({ ...address, text, wait, force, timeout_secs }, THIS_PROCESS);
    const facts = { ...task, sent: true };
    const name = `${task.id} ${task.slug}`;
    if (!wait) return oneLine(`${name} sent`, facts, true);
    if (task.attention === 'done') return oneLine(`${name} done`, facts, true);
    if (isLive(task.status)) return oneLine(`${name} ${task.attention ?? 'done'}`, facts, true);

    const note = `The agent ended in its turn (${statusName(task.status)}). See why with: honk agency logs ${nameOf(task)}`;
    const result = oneLine(`${name} exit`, { ...facts, notes: [...task.notes, note] }, true);
    return { ...result, code: 'missed', exitCode: 1, failed: true };
  } catch (error) {
    const sent = isRefusal(error, 'timedOutInTurn');
    if (!sent && !isRefusal(error, 'timedOutBeforeSending')) throw error;
    return {
      ...timedOut(`send timed out: ${errorMessage(error)}`, { ...address.task, sent }),
      changed: sent,
    };
  }
}
