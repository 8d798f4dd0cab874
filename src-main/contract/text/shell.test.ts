import { execa } from 'execa';
import { expect, test } from 'vitest';
import which from 'which';
import { shellText } from './shell.ts';

const WORDS = [
  'plain',
  '',
  'two words',
  "it's",
  '\\',
  "\\'",
  '$HOME `id` $(id)',
  '*',
  '~',
  '=ls',
  '%1',
  '{a,b}',
  '#',
  '!!',
  'é;&|',
];
const installed = ['sh', 'bash', 'zsh', 'fish'].filter((shell) => which.sync(shell, { nothrow: true }));

test.each(installed)('%s reads back exactly the words', async (shell) => {
  const script = `printf '%s\\n' ${shellText(WORDS)}`;
  const { stdout } = await execa(shell, ['-c', script], { env: { HOME: '/dev/null' } });
  expect(stdout.split('\n')).toEqual(WORDS);
});
