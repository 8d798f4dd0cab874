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

/** For the built-in rules. Nearly all are plain names, which are much quicker to look up than to try in turn. */
export function ruleMatcher(rules: string[]): Matcher {
  const globs = rules.filter((rule) => picomatch.scan(rule).isGlob);
  const plainNames = new Set(rules.filter((rule) => !globs.includes(rule)).map((rule) => rule.toLowerCase()));
  const matchesGlob = matcher(globs);
  return (names) => names.some((name) => plainNames.has(name.toLowerCase())) || matchesGlob(names);
}

export function expandHome(pattern: string): string {
  return pattern.replace(/^(~|\$HOME|\$\{HOME\})(?=\/|$)/, homedir);
}
