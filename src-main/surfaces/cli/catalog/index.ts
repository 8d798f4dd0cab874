import type { CommandDefinition } from '../definition.ts';
import { agencyCommands } from './agency.ts';
import { generalCommands } from './general.ts';
import { hungCommand } from './hung.ts';
import { leftoverCommands } from './leftovers.ts';
import { monitorCommands } from './monitor.ts';
import { ptyCommands, reportCommand } from './pty.ts';
import { limitCommand } from './remedies.ts';

export const GROUPS: Record<string, string> = {
  '': 'Keeps your machine usable while coding agents run on it',
  watchdog: 'Watch over this machine',
  'watchdog pty': 'Find and free leaked terminals (PTYs)',
  'watchdog leftovers': 'Find and end what agents have left running',
  agency: 'Run agents side by side as tasks, each in its own git worktree, from prompt to merge',
  'agency daemon': 'Control the task service: Honk’s background process for tasks, which starts when needed',
};

export const COMMANDS: CommandDefinition[] = [
  ...ptyCommands,
  limitCommand,
  reportCommand,
  ...leftoverCommands,
  hungCommand,
  ...monitorCommands,
  ...agencyCommands,
  ...generalCommands,
];

export function commandNamedBy(words: string[]): CommandDefinition | undefined {
  return COMMANDS.find(({ path, aliases = [] }) => {
    const spellings = [path, ...aliases.map((alias) => path.with(-1, alias))];
    return spellings.some((spelling) => spelling.every((word, index) => words[index] === word));
  });
}
