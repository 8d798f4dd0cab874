import { InvalidArgumentError, Option, type Argument } from 'commander';
import type { CommandResult } from './command-result.ts';

/** The largest signed 32-bit number, which is what a PID is. */
const MAX_INT32 = 0x7fff_ffff;

/** A command that streams its own output returns just its exit code. */
export type Run<Flags> = (
  flags: Flags,
  operands: string[],
  catalog: CommandDefinition[],
) => Promise<CommandResult | number>;

export interface CommandDefinition {
  path: string[];
  /** Other names for the last word of the path. */
  aliases?: string[];
  summary: string;
  arguments?: Argument[];
  options: Option[];
  exitCodes: Record<number, string>;
  examples: string[];
  /** The page of the manual, under `docs/`. */
  manual: string;
  /** It may outlast an upgrade, so it gets all its code at the start. */
  runsLong?: true;
  /** Loaded on use, so that each command starts with only what it needs. */
  load(): Promise<{ run: Run<never> }>;
}

/** `--json` and `--no-color`, which nearly every command has. */
export function outputOptions(json?: string): Option[] {
  return [jsonOption(json), colorOption()];
}

export function jsonOption(description = 'print one result envelope'): Option {
  return new Option('--json', description);
}

export function colorOption(): Option {
  return new Option('--no-color', 'print without colour');
}

/** Reads a flag's value. `typeHint` is its type in `help-json`, unless that is `str`. */
export type Parser<T> = ((text: string, earlier?: T) => T) & { typeHint?: string };

export function wholeNumber(min: number, max = MAX_INT32): Parser<number> {
  function parse(text: string): number {
    if (/^\d+$/.test(text) && Number(text) >= min && Number(text) <= max) return Number(text);
    throw new InvalidArgumentError(`Expected a whole number from ${min} to ${max}.`);
  }
  return Object.assign(parse, { typeHint: 'int' });
}

export function repeatable<T>(parseOne: Parser<T>): Parser<T[]> {
  const parse = (text: string, earlier: T[] = []): T[] => [...earlier, parseOne(text)];
  return Object.assign(parse, { typeHint: `list[${parseOne.typeHint ?? 'str'}]` });
}

export function pidOption(description: string): Option {
  return new Option('--pid <pid>', `${description} (repeatable)`).argParser(repeatable(wholeNumber(1)));
}
