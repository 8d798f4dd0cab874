import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import * as z from 'zod';
import { explained } from './markdown.ts';
import { referencePages } from './pages.ts';
import { shapeOf } from './shape.ts';

test('the reference says what the code does', async () => {
  const pages = await referencePages();
  expect(pages.map(([file]) => file)).toContain('docs/reference/commands.md');
  for (const [file, text] of pages) {
    expect.soft(readFileSync(file, 'utf8'), `${file} is stale. Run: npm run reference`).toBe(text);
  }
});

test('a new name needs its words, and words need their name', () => {
  expect(explained(['a'], { a: 'first' })).toEqual([['a', 'first']]);
  expect(() => explained(['a', 'b'], { a: 'first' })).toThrow('no words for b');
  expect(() => explained([], { a: 'first' })).toThrow('explains a');
});

test('a field with a default may be left out of a request, and is in every result', () => {
  const schema = z.object({ id: z.int().nullable(), tags: z.array(z.enum(['a', 'b'])).default([]) });
  expect(shapeOf(schema, 'input')).toBe('{id: integer | null, tags?: ["a" | "b"]}');
  expect(shapeOf(schema, 'output')).toBe('{id: integer | null, tags: ["a" | "b"]}');
});
