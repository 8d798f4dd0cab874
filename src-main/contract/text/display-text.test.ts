import { expect, test } from 'vitest';
import { displayCommand } from './display-text.ts';

test.each([
  [['x', '--token', 'two words', 'next'], 'x --token *** next'],
  [['x', '--api-key=two words'], 'x --api-key=***'],
  [['x', '--db-password', 'p', '--max-tokens', '5'], 'x --db-password *** --max-tokens 5'],
  [['env', 'OPENAI_API_KEY=k', 'x'], 'env OPENAI_API_KEY=*** x'],
  [['sh', '-c', 'x --password "a b" --token=t done'], 'sh -c x --password *** --token=*** done'],
  [
    ['curl', '-H', 'Authorization: Bearer abc', 'pg://me:pw@db/x'],
    'curl -H Authorization: Bearer *** pg://me:***@db/x',
  ],
  [['a\x1b[2J\n\x9b\u202e'], 'a\\x1b[2J\\x0a\\x9b\\u202e'],
])('%j is shown as %s', (argv, shown) => {
  expect(displayCommand(argv)).toBe(shown);
});

test('a huge command is cut short', () => {
  expect(displayCommand(['x'.repeat(100_000)])).toHaveLength(1001);
});
