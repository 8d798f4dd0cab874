#!/usr/bin/env node
import { CommanderError } from 'commander';
import { errorMessage } from '../contract/text/display-text.ts';
import { MissingPrerequisite } from '../processes/observation.ts';
import { COMMANDS } from './catalog/index.ts';
import { CommandError, EXIT, type CommandResult } from './command-result.ts';
import { buildProgram } from './program.ts';
import { report } from './report.ts';

const words = process.argv.slice(2);
const named = COMMANDS.find(({ path }) => path.every((word, index) => words[index] === word));

// A reader such as `head` may leave early. The command still finishes, so no audit entry is lost.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE' && error.code !== 'EIO') throw error;
});

// Agents add arguments of their own to a hook, and take a usage error for a veto.
const isHook = named?.path.join(' ') === 'agency hook' && !['--help', '-h'].includes(words[2] ?? '');
if (isHook) {
  const { run } = await named.load();
  await run({} as never, words.slice(named.path.length), COMMANDS);
  process.exit(EXIT.ok);
}

try {
  await buildProgram(async (definition, flags, operands) => {
    const { run } = await definition.load();
    const result = await run(flags as never, operands, COMMANDS);
    if (typeof result === 'number') process.exitCode = result;
    else await report(result, flags, definition);
  }).parseAsync(words, { from: 'user' });
} catch (error) {
  const flags = { json: words.includes('--json'), color: !words.includes('--no-color') };
  const result = explain(error);
  if (result) await report(result, flags, named);
}

/** Null when there is nothing to add, as after `--help`. */
function explain(error: unknown): CommandResult | null {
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
