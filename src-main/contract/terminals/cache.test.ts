import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { cacheSchema } from './cache.ts';
import { headline } from './headline.ts';

test('a cache from the first release still opens, whole', () => {
  const released = JSON.parse(readFileSync('e2e/fixtures/first-release/pty-cache.json', 'utf8'));
  const cache = cacheSchema.parse(released);
  expect(cache).toMatchObject(released);
  expect(headline(cache)).toBe('gemini is holding 6 unused terminals');
});
