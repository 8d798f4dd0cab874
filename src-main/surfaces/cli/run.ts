import { CommanderError } from 'commander';
import { errorMessage } from '../../contract/text/display-text.ts';
import { MissingPrerequisite } from '../../core/processes/observation.ts';
import { notePlacesOfCommand } from '../../settings/users-places.ts';
import { commandNamedBy, COMMANDS } from './catalog/index.ts';
import { CommandError, EXIT, type CommandResult } from './command-result.ts';
import type { CommandDefinition } from './definition.ts';
import { buildProgram } from './program.ts';
import { report } from './report.ts';

export async function runCommand(words: string[]): Promise<void> {
  const named = commandNamedBy(words);
  try {
    await buildProgram(async (definition, flags, operands) => {
      notePlacesOfCommand();
      const { run } = await definition.load();
      const result = await run(flags as never, operands, COMMANDS);
      if (typeof result === 'number') process.exitCode = result;
      else await report(result, flags, definition);
    }).parseAsync(words, { from: 'user' });
  } catch (error) {
    const flags = { json: words.includes('--json'), color: !words.includes('--no-color') };
    const result = explain(error, named);
    if (result) await report(result, flags, named);
  }
}

/** Null when there is nothing to add, as after `--help`. */
function explain(error: unknown, named: CommandDefinition | undefined): CommandResult | null {
  if (error instanceof CommandError) return error.result;
  if (error instanceof MissingPrerequisite) {
    return { code: 'prerequisite_failed', summary: error.message, exitCode: EXIT.prerequisite };
  }
  if (!(error instanceof CommanderError)) {
    return { code: 'failed', summary: errorMessage(error), exitCode: EXIT.internal };
  }
  if (error.exitCode === 0) return null;
  const message = error.code === 'commander.help' ? 'name a command' : error.message.replace(/^error: /, '');
  return {
    code: 'usage_error',
    summary: errorMessage(message.replaceAll('\n', ' ')),
    exitCode: EXIT.usage,
    next:
      error.code === 'commander.help'
        ? []
        : [{ run: ['honk', ...(named?.path ?? []), '--help'], summary: 'See the usage' }],
  };
}
