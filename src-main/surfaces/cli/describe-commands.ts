import type { Option } from 'commander';
import type { Help } from '../../contract/cli/help.ts';
import { VERSION } from '../../system/installation.ts';
import type { CommandDefinition } from './definition.ts';

export function describeCommands(catalog: CommandDefinition[], area: string | null = null): Help {
  const commands = catalog
    .filter(({ path }) => area === null || path[0] === area)
    .map((definition) => ({
      command: ['honk', ...definition.path],
      summary: definition.summary,
      arguments: (definition.arguments ?? []).map((each) => ({
        name: each.name(),
        description: each.description,
        required: each.required,
      })),
      options: definition.options.map(describeOption),
      exit_codes: definition.exitCodes,
      examples: definition.examples,
    }));
  return { version: '1.0', honk_version: VERSION, area, commands };
}

function describeOption(option: Option): Help['commands'][number]['options'][number] {
  const { long = '', short = null, flags, description, defaultValue } = option;
  const showsDefault = defaultValue !== undefined && defaultValue !== true;
  return {
    long,
    short,
    value: /<(.+)>/.exec(flags)?.[1] ?? null,
    description: showsDefault ? `${description} (default: ${defaultValue})` : description,
  };
}
