import { expect, test } from 'vitest';
import { matcher, ruleMatcher } from './patterns.ts';
import { AGENTS, HONK, HOSTS } from './program-rules.ts';

const RULE_LISTS = [HONK, HOSTS, ...Object.values(AGENTS).map(({ names }) => names)];
const nearMisses = (rule) => [
  rule,
  rule.toUpperCase(),
  rule.replace('*', 'more'),
  rule.replace('.', 'x'),
  rule.slice(1),
  `${rule}2`,
  `.${rule}`,
];

test('looking up the built-in rules gives the same answers as trying each as a glob', () => {
  const names = RULE_LISTS.flat().flatMap(nearMisses);
  for (const rules of RULE_LISTS) {
    const matchedBy = (matches) => names.filter((name) => matches([name]));
    const byGlob = matchedBy(matcher(rules));
    expect(byGlob).not.toEqual([]);
    expect(matchedBy(ruleMatcher(rules))).toEqual(byGlob);
  }
});
