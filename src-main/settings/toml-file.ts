import { lstatSync, readFileSync, statSync } from 'node:fs';
import { parse, TomlError, type TomlTable } from 'smol-toml';
import type * as z from 'zod';
import { STRAY, withoutStrays } from '../contract/settings/invisible.ts';
import { errorMessage, escapeControls } from '../contract/text/display-text.ts';
import { MIB } from '../contract/units.ts';
import { describeSyntaxError } from './toml-slips.ts';

/** These files are read whole, and are far smaller when a person wrote them. */
export const MAX_FILE_BYTES = MIB;

/** A file that a person edits is wrong; the message names the file and the cause. */
export class FileProblem extends Error {
  constructor(file: string, cause: string) {
    super(escapeControls(`${file}: ${cause}`));
  }
}

/** Returns null when there is no such file. */
export function readTextFile(file: string): string | null {
  try {
    // A link to nothing is a file that has gone missing, not a wish for the defaults.
    if (!lstatSync(file, { throwIfNoEntry: false })) return null;
    if (statSync(file).size > MAX_FILE_BYTES) throw new Error('it is larger than the limit of 1 MiB');
    return new TextDecoder('utf-8', { fatal: true }).decode(readFileSync(file));
  } catch (error) {
    throw new FileProblem(file, errorMessage(error));
  }
}

/** A missing file reads as an empty one. */
export function readTomlFile(file: string): TomlTable {
  return parseToml(file, readTextFile(file) ?? '');
}

export function parseToml(file: string, text: string): TomlTable {
  try {
    const data = parse(text);
    // Inside quotes it is valid TOML, but would keep a name from matching. Its escape is left as it is.
    return STRAY.test(text) ? parse(withoutStrays(text)) : data;
  } catch (error) {
    if (!(error instanceof TomlError)) throw error;
    throw new FileProblem(file, describeSyntaxError(text, error));
  }
}

/** The schema's error texts must complete the sentence "expected …". */
export function validateFile<Schema extends z.ZodType>(
  file: string,
  schema: Schema,
  data: unknown,
): z.infer<Schema> {
  const result = schema.safeParse(data);
  if (result.success) return result.data;
  throw new FileProblem(file, result.error.issues.map(describeIssue).join('; '));
}

function describeIssue(issue: z.core.$ZodIssue): string {
  const expected = `(expected ${issue.message})`;
  if (issue.code === 'unrecognized_keys') {
    const keys = issue.keys.map((key) => [...issue.path, key].join('.'));
    return `unknown key ${keys.join(', ')} ${expected}`;
  }
  const field = issue.path.join('.') || 'the whole';
  return `bad value for ${field} ${expected}`;
}
