import { Command } from 'commander';
import { VERSION } from '../../system/installation.ts';
import { COMMANDS, GROUPS } from './catalog/index.ts';
import type { CommandDefinition } from './definition.ts';
import type { OutputFlags } from './render/page.ts';

/** An exit code is at most 255. */
const EXIT_CODE_WIDTH = 3;

type Dispatch = (definition: CommandDefinition, flags: OutputFlags, operands: string[]) => Promise<void>;

export function buildProgram(dispatch: Dispatch): Command {
  const program = new Command('honk')
    .description(GROUPS[''] ?? '')
    .version(VERSION)
    .exitOverride()
    .configureOutput({ outputError: () => {} }); // The caller reports it, perhaps as an envelope.

  for (const definition of COMMANDS) {
    const command = commandAt(program, definition.path).description(definition.summary);
    command.aliases(definition.aliases ?? []);
    for (const argument of definition.arguments ?? []) command.addArgument(argument);
    for (const option of definition.options) command.addOption(option);
    command.addHelpText('after', helpFooter(definition));
    command.action(() => dispatch(definition, command.opts(), command.args));
  }
  return program;
}

function commandAt(program: Command, path: string[]): Command {
  return path.reduce(
    (parent, name, depth) =>
      parent.commands.find((each) => each.name() === name) ??
      parent.command(name).description(GROUPS[path.slice(0, depth + 1).join(' ')] ?? ''),
    program,
  );
}

function helpFooter({ examples, exitCodes }: CommandDefinition): string {
  const exits = Object.entries(exitCodes).map(
    ([code, meaning]) => `  ${code.padEnd(EXIT_CODE_WIDTH)} ${meaning}`,
  );
  const indentedExamples = examples.map((example) => `  ${example}`);
  return ['', 'Examples:', ...indentedExamples, '', 'Exit codes:', ...exits].join('\n');
}
