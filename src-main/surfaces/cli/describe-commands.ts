import type { Argument, Option } from 'commander';
import type { Help, IndexEntry } from '../../contract/cli/help.ts';
import { VERSION } from '../../system/installation.ts';
import { GROUPS } from './catalog/index.ts';
import type { CommandDefinition, Parser } from './definition.ts';

export function describeCommands(catalog: CommandDefinition[], area: string | null = null): Help {
  const commands = catalog
    .filter(({ path }) => area === null || path[0] === area)
    .map((definition) => ({
      command: ['honk', ...definition.path],
      summary: definition.summary,
      ...indexEntryOf(definition),
      exit_codes: definition.exitCodes,
      examples: definition.examples,
    }));
  const itself = commands.find(({ command }) => command.join(' ') === `honk ${area}`);
  return {
    version: '1.0',
    honk_version: VERSION,
    area,
    command: area === null ? ['honk'] : ['honk', area],
    description: itself?.description ?? GROUPS[area ?? ''] ?? '',
    arguments: itself?.arguments ?? [],
    options: itself?.options ?? [],
    commands,
  };
}

export function indexEntryOf(definition: CommandDefinition): IndexEntry {
  const words = ['honk', ...definition.path];
  const [action = '', tool = ''] = words.toReversed();
  return {
    area: definition.path[0] ?? '',
    tool,
    action,
    full_path: words,
    description: definition.summary,
    arguments: (definition.arguments ?? []).map(describeArgument),
    options: definition.options.map(describeOption),
  };
}

function describeArgument(argument: Argument): IndexEntry['arguments'][number] {
  const { description, required, variadic } = argument;
  return { name: argument.name(), type_hint: variadic ? 'list[str]' : 'str', description, required };
}

function describeOption(option: Option): IndexEntry['options'][number] {
  const { long = '', short = null, flags, description, defaultValue, mandatory } = option;
  const showsDefault = defaultValue !== undefined && defaultValue !== true;
  const value = /<(.+)>/.exec(flags)?.[1] ?? null;
  const parser = option.parseArg as Parser<unknown> | undefined;
  return {
    names: short ? [long, short] : [long],
    type_hint: value === null ? 'bool' : (parser?.typeHint ?? 'str'),
    long,
    short,
    value,
    description: showsDefault ? `${description} (default: ${defaultValue})` : description,
    required: mandatory,
  };
}
