import fc from 'fast-check';
import { expect, test } from 'vitest';
import { newTaskParams } from '../../../src-main/contract/tasks/requests.ts';
import { slugFor, slugProblem, titleFor } from './naming.ts';

test.each([
  ['Please fix the login redirect on Safari', 'fix-login-redirect-on'],
  ['\n# Café: don’t crash\n\nDetails', 'cafe-dont-crash'],
  ['修复登录', 'task'],
  ['  ', ''],
])('the prompt %j suggests the slug "%s"', (prompt, slug) => {
  expect(slugFor(titleFor(prompt), [])).toBe(slug);
});

test('a long first line is cut at a word', () => {
  expect(titleFor('words '.repeat(20))).toBe(`${'words '.repeat(11)}words…`);
});

test('a suggested slug is always free, and one that the host takes', () => {
  const titles = fc.oneof(fc.string({ minLength: 1 }), fc.string({ unit: 'binary', minLength: 1 }));
  fc.assert(
    fc.property(titles, (title) => {
      const taken = [slugFor(title, [])];
      const slug = slugFor(title, taken);
      expect(slugProblem(slug, taken)).toBeNull();
      expect(newTaskParams.shape.slug.safeParse(slug).success).toBe(true);
    }),
  );
});
