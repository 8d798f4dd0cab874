import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { expect } from 'vitest';
import { liveTest as test } from '../../../testing/live.ts';
import { setAside } from './database.ts';

test('a damaged file is set aside with its journal, and neither is deleted', ({ scene: { home } }) => {
  writeFileSync(`${home}/history.db`, 'data');
  writeFileSync(`${home}/history.db-journal`, 'journal');
  const aside = setAside(`${home}/history.db`);
  expect([aside, `${aside}-journal`].map((file) => readFileSync(file, 'utf8'))).toEqual(['data', 'journal']);
  expect(readdirSync(home)).toHaveLength(2);
});
