import { Argument, Option } from 'commander';
import { jsonOption, type CommandDefinition } from '../definition.ts';

export const TASK_NAME = 'its number, its name, or both as 1-fix-login';
export const task = (): Argument[] => [new Argument('<task>', TASK_NAME)];
export const force = (description: string): Option => new Option('--force', description);
const repoOption = (): Option =>
  new Option('--repo <folder>', 'the repository (default: the one you are in)');

type Details = Pick<CommandDefinition, 'summary' | 'arguments' | 'runsLong' | 'aliases' | 'load'> & {
  options?: Option[];
  /** What follows the command's name. By default a task's name, if it takes one. */
  example?: string;
  /** Beside those that every command has. */
  exitCodes?: CommandDefinition['exitCodes'];
  manual?: string;
  json?: false;
  /** It is about no one repository. */
  repo?: false;
};

export function define(
  words: string,
  { options = [], example, json, repo, exitCodes, manual = 'tasks.md', ...details }: Details,
): CommandDefinition {
  const operands = example ?? (details.arguments ? 'fix-login' : '');
  return {
    ...details,
    path: ['agency', ...words.split(' ')],
    options: [
      ...options,
      ...(repo === false ? [] : [repoOption()]),
      ...(json === false ? [] : [jsonOption()]),
    ],
    exitCodes: { 0: 'it worked', 1: 'it was refused or failed', 2: 'a wrong flag or value', ...exitCodes },
    examples: [`honk agency ${words} ${operands}`.trim()],
    manual,
  };
}
