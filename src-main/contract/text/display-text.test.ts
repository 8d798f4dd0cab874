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
  [
    ['x', 'STRIPE_KEY=a b', 'DB=c', '--env=A=d', '--mode=fast'],
    'x STRIPE_KEY=*** DB=*** --env=A=*** --mode=fast',
  ],
  [['sh', '-c', 'PORT=3000 npm run dev'], 'sh -c PORT=*** npm run dev'],
  [['redis-server', '--requirepass', 'x'], 'redis-server --requirepass ***'],
  [['sh', '-c', 'cd x && A=1 run; B="c d" go'], 'sh -c cd x && A=*** run; B=*** go'],
  [['x', '-p', 'hunter2', '--key', 'k', '-u', 'me:pw'], 'x -p *** --key *** -u me:***'],
  [['x', '-p', '8080:80', '-p', 'fix the bug', '--keymap', 'vi'], 'x -p 8080:80 -p fix the bug --keymap vi'],
  [['mysql', '-h', 'db', '-phunter2'], 'mysql -h db -p***'],
  [['x', '-H', 'X-Api-Key: k', 'mysql://me:p@ss@db/x'], 'x -H X-Api-Key: *** mysql://me:***@db/x'],
  [
    ['x', '{"env":{"GITHUB_TOKEN":"t"},"Authorization":"Bearer b"}'],
    'x {"env":{"GITHUB_TOKEN":"***"},"Authorization":"***"}',
  ],
  [
    ['x', 'https://ghp_0123456789abcdefgh@host/x', '~/sk-learn-experiments-two'],
    'x https://***@host/x ~/sk-learn-experiments-two',
  ],
  [['a\x1b[2J\n\x9b\u202e'], 'a\\x1b[2J\\x0a\\x9b\\u202e'],
])('%j is shown as %s', (argv, shown) => {
  expect(displayCommand(argv)).toBe(shown);
});

test('a huge command is cut short', () => {
  expect(displayCommand(['x'.repeat(100_000)])).toHaveLength(1001);
});
