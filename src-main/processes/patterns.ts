import { homedir } from 'node:os';
import picomatch from 'picomatch';

export type Matcher = (names: string[]) => boolean;

/** Matches globs without case. */
export function matcher(patterns: string[], options: picomatch.PicomatchOptions = {}): Matcher {
  if (patterns.length === 0) return () => false;
  // People paste names such as "Code Helper (Plugin)", whose brackets are not a group.
  const globs = patterns.map((pattern) => expandHome(pattern).replace(/[()]/g, '[$&]'));
  const matches = picomatch(globs, { nocase: true, dot: true, nonegate: true, ...options });
  return (names) => names.some((name) => matches(name));
}

export function expandHome(pattern: string): string {
  return pattern.replace(/^(~|\$HOME|\$\{HOME\})(?=\/|$)/, homedir);
}
