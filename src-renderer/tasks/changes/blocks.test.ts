import { chmodSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { execa } from 'execa';
import { expect } from 'vitest';
import { liveTest as test } from '../../../src-main/testing/live.ts';
import { readPatch } from './blocks.ts';

/** Reads what git itself prints for a file that held `before`, and was then changed. */
async function readChange(scene, before, change) {
  const git = execa({ cwd: scene.home, env: scene.env, extendEnv: false, stripFinalNewline: false });
  const file = `${scene.home}/a file`;
  writeFileSync(file, before);
  await git`git init -q`;
  await git`git add ${file}`;
  if (typeof change === 'function') change(file);
  else writeFileSync(file, change);
  const { blocks, remarks } = readPatch((await git`git diff`).stdout);
  const lines = blocks.flatMap(({ hunk }) => hunk.changes).map(({ type, content }) => `${type} ${content}`);
  return { blocks, remarks, lines };
}

test('a long hunk is split, and loses no line', async ({ scene }) => {
  const numbers = Array.from({ length: 100 }, (_, number) => number);
  const { blocks, lines } = await readChange(scene, '', `${numbers.join('\n')}\n`);
  expect(blocks.map(({ startsHunk }) => startsHunk)).toEqual([true, false, false]);
  expect(lines).toEqual(numbers.map((number) => `insert ${number}`));
});

test('lines that look like a patch’s own stay lines', async ({ scene }) => {
  const { lines, remarks } = await readChange(scene, '-- a/x\n', '++ b/x\ndiff --git a b\nBinary files a\n');
  expect(lines).toEqual(['delete -- a/x', 'insert ++ b/x', 'insert diff --git a b', 'insert Binary files a']);
  expect(remarks).toEqual([]);
});

test('what cannot be seen is spelled out, and a huge line is cut', async ({ scene }) => {
  const { lines } = await readChange(scene, '', `\ta\u202eb\r\n${'x'.repeat(2005)}\n`);
  expect(lines).toEqual(['insert \ta\\u202eb␍', `insert ${'x'.repeat(2000)}… (5 more characters)`]);
});

function replaceWithLink(file) {
  rmSync(file);
  symlinkSync('elsewhere', file);
}

test.for([
  ['Its mode changed from 100644 to 100755.', (file) => chmodSync(file, 0o755)],
  ['It is a binary file, so it has no lines to show.', '\0'],
  ['It no longer ends with a newline.', 'one'],
  ['It is a symbolic link.', replaceWithLink],
])('a change that no line shows is said: %s', async ([remark, change], { scene }) => {
  expect((await readChange(scene, 'one\n', change)).remarks).toEqual([remark]);
});
