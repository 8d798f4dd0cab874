import { plural } from '../../../contract/text/quantities.ts';
import type { CommandResult } from '../command-result.ts';
import type { CommandDefinition } from '../definition.ts';
import { describeCommands, indexEntryOf } from '../describe-commands.ts';

export async function run(
  _flags: unknown,
  _operands: string[],
  catalog: CommandDefinition[],
): Promise<CommandResult> {
  const help = describeCommands(catalog);
  const rows = help.commands.map(({ command, summary }) => [command.join(' '), summary]);
  return {
    code: 'ok',
    summary: `Honk has ${plural(rows.length, 'command')}`,
    facts: help,
    commands: catalog.map(indexEntryOf),
    render: (page) => page.table([{ title: 'COMMAND' }, { title: 'DOES' }], rows),
  };
}
