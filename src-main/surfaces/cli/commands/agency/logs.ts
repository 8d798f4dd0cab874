import { nameOf } from '../../../../contract/tasks/tasks.ts';
import { plural } from '../../../../contract/text/quantities.ts';
import { THIS_PROCESS } from '../../../../features/tasks/client/connection.ts';
import { taskScreen } from '../../../../features/tasks/operations/screen.ts';
import { action, printNotes } from './action.ts';
import { taskAt, type RepoFlag } from './operand.ts';

export const run = action('logs', async (flags: RepoFlag & { follow?: boolean; json?: boolean }, word) => {
  const address = await taskAt(flags, word);
  if (flags.follow) {
    const { follow } = await import('./follow.ts');
    const followed = await follow(address, flags.json);
    if (followed) return followed;
  }
  const screen = await taskScreen.run(address, THIS_PROCESS);
  const text = screen?.text.trimEnd() ?? '';
  const none = `${nameOf(address.task)} has no screen: it has not been started, or Honk could not keep one.`;
  return {
    code: 'ok',
    summary: screen ? plural(text === '' ? 0 : text.split('\n').length, 'line') : none,
    facts: { ...address.task, text },
    render() {
      if (!screen) printNotes([none]);
      if (text !== '') process.stdout.write(`${text}\n`);
    },
  };
});
