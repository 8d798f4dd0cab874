import { displayText } from '../../../contract/text/display-text.ts';
import { EXIT, usageError } from '../command-result.ts';
import type { CommandDefinition } from '../definition.ts';
import { describeCommands } from '../describe-commands.ts';

export async function run(_flags: unknown, [area]: string[], catalog: CommandDefinition[]): Promise<number> {
  const areas = new Set(catalog.map(({ path }) => path[0]));
  if (area !== undefined && !areas.has(area)) {
    throw usageError(`there is no area "${displayText(area)}"; choose from ${[...areas].join(', ')}`);
  }
  process.stdout.write(`${JSON.stringify(describeCommands(catalog, area), null, 2)}\n`);
  return EXIT.ok;
}
