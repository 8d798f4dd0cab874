import { expect, test } from 'vitest';
import { Echoes } from './echoes.ts';

const leak = { key: 'leak', cause: 'gemini' };
const level = (name) => ({ key: `pool:${name}`, series: 'pool', cause: 'gemini' });

test('the second side of one event is no news, until a minute has passed', () => {
  const echoes = new Echoes();
  expect(echoes.isNews(leak, 'warning', 0)).toBe(true);
  expect(echoes.isNews(level('warning'), 'warning', 59_000)).toBe(false);
  expect(echoes.isNews({ key: 'forecast', cause: 'gemini' }, 'warning', 61_000)).toBe(true);
});

test('what is graver is news, and so is each further level', () => {
  const echoes = new Echoes();
  echoes.isNews(leak, 'warning', 0);
  expect(echoes.isNews(level('critical'), 'critical', 1)).toBe(true);
  expect(echoes.isNews(level('full'), 'critical', 2)).toBe(true);
  expect(echoes.isNews({ key: 'forecast', cause: 'gemini' }, 'warning', 3)).toBe(false);
});

test('another cause is news, and so is one whose alert was withdrawn', () => {
  const echoes = new Echoes();
  echoes.isNews(leak, 'warning', 0);
  expect(echoes.isNews({ key: 'other', cause: 'codex' }, 'warning', 1)).toBe(true);
  expect(echoes.isNews({ key: 'hung' }, 'warning', 1)).toBe(true);
  echoes.forget('leak');
  expect(echoes.isNews(level('warning'), 'warning', 2)).toBe(true);
});
