import { REST_UNKNOWN } from '../invocation.ts';

// macOS counts a process's arguments when it starts, and reads them from its memory as that is now. A title that
// is set later joins them into fewer strings, and the first variables of the environment make up the number.

/** A name may hold nearly anything. Only a flag, a path and a URL are sure to be no variable. */
const VARIABLE = /^(?!-)[^/=]*=/;

/** Cuts the words of `ps` at the first that looks like a variable, since it does not show where a title ends. */
export function withoutEnvironment(words: string[]): string[] {
  const firstVariable = words.findIndex((word) => VARIABLE.test(word));
  return firstVariable === -1 ? words : [...words.slice(0, firstVariable), REST_UNKNOWN];
}
