import { readFileSync } from 'node:fs';
import { expect } from 'vitest';
import { liveTest as test } from '../testing/live.ts';
import { runWithin } from './run-within.ts';

test('the limit holds while something keeps the pipes open', async ({ scene }) => {
  const record = `${scene.home}/child`;
  const run = runWithin('sh', ['-c', 'sleep 600 & echo $! > "$0"; wait', record], { limitMs: 1000 });
  await expect(run).rejects.toThrow('sh did not finish within 1 s.');
  await scene.adopt(Number(readFileSync(record, 'utf8')));
});

test('a command is not run again until its killed run has gone', async () => {
  const run = () => runWithin('sleep', ['600'], { limitMs: 20 }).catch(({ message }) => message);
  expect([await run(), await run()]).toEqual([
    'sleep did not finish within 0.02 s.',
    'An earlier run of sleep is still stuck.',
  ]);
  await expect.poll(run).toContain('did not finish');
});
