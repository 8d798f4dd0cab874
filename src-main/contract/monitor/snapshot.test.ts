import { expect, test } from 'vitest';
import { Machine } from '../../testing/machine.ts';
import { headline } from '../terminals/headline.ts';

function usageWith({ tabs = 0, leaked = 0, unattributed = 0, unseen = 0 }) {
  const machine = new Machine();
  const tmux = machine.run('tmux');
  for (let count = 0; count < tabs; count++) machine.session(tmux);
  machine.leak(machine.run('gemini'), leaked);
  machine.leak(null, unattributed);
  machine.unseenPtys = unseen;
  return machine.usage();
}

test.each([
  [{ tabs: 3 }, 'No leaks found; 3 of 511 terminals taken', null],
  [
    { unseen: 60 },
    'No leak in sight, but Honk cannot see who holds 60 terminals',
    /sandbox.*terminal of your own/,
  ],
  [{ unattributed: 1 }, 'No leak in sight, but Honk cannot see who holds 1 terminal', /another user/],
  [{ tabs: 400 }, 'Terminals are running low, and no leak explains it', /tmux has 400.*limit/],
  [{ tabs: 511 }, 'No new terminal can open, and no leak explains it', /tmux has 511.*limit/],
  [
    { unattributed: 511 },
    'No new terminal can open, and Honk cannot see who holds 511 terminals',
    /Close.*limit/,
  ],
  [{ leaked: 510 }, 'gemini is holding 510 unused terminals', null],
  [{ leaked: 511 }, 'No new terminal can open: gemini is holding 511 unused terminals', null],
])('%j reads "%s"', (counts, expected, advice) => {
  const usage = usageWith(counts);
  expect(headline(usage)).toBe(expected);
  expect(usage.advice).toEqual(advice && expect.stringMatching(advice));
});
