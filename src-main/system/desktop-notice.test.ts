import { expect, test } from 'vitest';
import { osascriptArguments } from './desktop-notice.ts';

test('the text never becomes part of the script', () => {
  const text = { title: '-e', body: '" & (do shell script "id") & "' };
  const args = osascriptArguments(text);
  expect(args.slice(-3)).toEqual(['--', text.title, text.body]);
  expect(args.slice(0, -3)).toEqual(osascriptArguments({ title: '', body: '' }).slice(0, -3));
});
