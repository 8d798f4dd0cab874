import type { Argument, Option } from 'commander';
import { COMMANDS } from '../../src-main/surfaces/cli/catalog/index.ts';
import type { CommandDefinition } from '../../src-main/surfaces/cli/definition.ts';
import { code, table } from './markdown.ts';

export function commands(): string {
  const index = table(['Command', 'Does'], COMMANDS.map(indexRow));
  return [index, ...COMMANDS.map(sectionOf)].join('\n\n');
}

function indexRow({ path, summary }: CommandDefinition): string[] {
  return [`[${code(path.join(' '))}](#honk-${path.join('-')})`, summary];
}

function sectionOf(command: CommandDefinition): string {
  const { path, aliases = [], summary, examples, exitCodes, manual } = command;
  const otherNames = aliases.length > 0 ? ` It is also called ${aliases.map(code).join(' and ')}.` : '';
  const inputs = [...(command.arguments ?? []).map(argumentRow), ...command.options.map(optionRow)];
  return [
    `## honk ${path.join(' ')}`,
    `${summary}.${otherNames} See [the manual](../${manual}).`,
    ['```sh', ...examples, '```'].join('\n'),
    ...(inputs.length > 0 ? [table(['Takes', 'Meaning'], inputs)] : []),
    table(['Exit code', 'Meaning'], Object.entries(exitCodes)),
  ].join('\n\n');
}

function argumentRow(argument: Argument): string[] {
  const name = argument.variadic ? `${argument.name()}...` : argument.name();
  return [code(argument.required ? `<${name}>` : `[${name}]`), meaningOf(argument)];
}

function optionRow(option: Option): string[] {
  return [code(option.flags), meaningOf(option) + (option.mandatory ? ' (required)' : '')];
}

function meaningOf({ description, argChoices, defaultValue }: Argument | Option): string {
  const choices = argChoices ? ` (${argChoices.map(code).join(', ')})` : '';
  const hasDefault = defaultValue !== undefined && defaultValue !== true;
  return description + choices + (hasDefault ? ` (default: ${defaultValue})` : '');
}
