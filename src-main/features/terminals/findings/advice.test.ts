import { expect, test } from 'vitest';
import { adviceFor, howToRaiseLimit } from './advice.ts';

test('advice fits the program', () => {
  expect(adviceFor({ kind: 'leak' }, { kind: 'agent', name: 'gemini' })).toMatch(/^Restart gemini/);
  expect(adviceFor({ kind: 'leak' }, { kind: 'host', name: 'code' })).toMatch(/^Close the tabs/);
});

test('macOS is never told to go above 999', () => {
  expect(howToRaiseLimit({ pool: { used: 0, max: 511 } }, 'darwin')).toBe(
    'Raise the limit to 999 with: honk watchdog pty limit --raise',
  );
  expect(howToRaiseLimit({ pool: { used: 0, max: 999 } }, 'darwin')).not.toContain('--raise');
  expect(howToRaiseLimit({ pool: { used: 0, max: 4096 } }, 'linux')).toContain('to 8192');
});

test('raising it is not suggested where a mount sets the limit', () => {
  expect(howToRaiseLimit({ pool: { used: 0, max: 511 }, pool_limit: 'mount' }, 'linux')).not.toContain(
    '--raise',
  );
});
