import type { CommandDefinition } from '../definition.ts';
import { generalCommands } from './general.ts';
import { hungCommand } from './hung.ts';
import { ptyCommands } from './pty.ts';

export const GROUPS: Record<string, string> = {
  '': 'Keeps your machine usable while coding agents run on it',
  watchdog: 'Watch over this machine',
  'watchdog pty': 'Find and clean pseudo-terminal (PTY) leaks',
};

export const COMMANDS: CommandDefinition[] = [...ptyCommands, hungCommand, ...generalCommands];
