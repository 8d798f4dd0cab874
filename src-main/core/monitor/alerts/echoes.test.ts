import { expect, test } from 'vitest';
import { Echoes } from './echoes.ts';

const leak = { key: 'leak', cause: 'gemini' };
const level = (name) => ({ key: `pool:${name}`, series: 'pool', cause: 'gemini' });

test('the second side of one event is no news, until a minute has passed', () => {
  const echoes = new Echoes();
  expect(echoes.judge(leak, 'warning', 0).isNews).toBe(true);
  expect(echoes.judge(level('warning'), 'warning', 59_000).isNews).toBe(false);
  expect(echoes.judge({ key: 'forecast', cause: 'gemini' }, 'warning', 61_000).isNews).toBe(true);
});

test('what is graver is news, and so is each further level, in place of the last', () => {
  const echoes = new Echoes();
  echoes.judge(leak, 'warning', 0);
  expect(echoes.judge(level('critical'), 'critical', 1)).toEqual({ isNews: true, replaces: 'leak' });
  expect(echoes.judge(level('full'), 'critical', 2).isNews).toBe(true);
  expect(echoes.judge({ key: 'forecast', cause: 'gemini' }, 'warning', 3).isNews).toBe(false);
});

test('another cause is news, and so is one whose alert was withdrawn', () => {
  const echoes = new Echoes();
  echoes.judge(leak, 'warning', 0);
  expect(echoes.judge({ key: 'other', cause: 'codex' }, 'warning', 1).isNews).toBe(true);
  expect(echoes.judge({ key: 'hung' }, 'warning', 1).isNews).toBe(true);
  echoes.forget('leak');
  expect(echoes.judge(level('warning'), 'warning', 2).isNews).toBe(true);
});
