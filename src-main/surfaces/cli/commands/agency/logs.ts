import { nameOf } from '../../../../contract/tasks/tasks.ts';
import { plural } from '../../../../contract/text/quantities.ts';
import { connectHost } from '../../../../features/tasks/client/host-client.ts';
import { readScreen } from '../../../../features/tasks/client/reading.ts';
import { action, printNotes } from './action.ts';
import { taskAt, type RepoFlag } from './operand.ts';

export const run = action('logs', async (flags: RepoFlag, word) => {
  const address = await taskAt(flags, word);
  const still = await readScreen(await connectHost(), address);
  const text = still?.text.trimEnd() ?? '';
  const none = `${nameOf(address.task)} has no screen: it has not been started, or its session host could not keep one.`;
  return {
    code: 'ok',
    summary: still ? plural(text === '' ? 0 : text.split('\n').length, 'line') : none,
    facts: { ...address.task, text },
    render() {
      if (!still) printNotes([none]);
      if (text !== '') process.stdout.write(`${text}\n`);
    },
  };
});
