import {
  chmodSync,
  existsSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { expect } from 'vitest';
import { liveTest as test } from '../testing/live.ts';
import { appendWhole, isDiskFull, writeWhole } from './whole-file.ts';

test('a file that is replaced keeps its mode, and a link to it stays a link', ({ scene: { home } }) => {
  writeFileSync(`${home}/real`, 'old');
  chmodSync(`${home}/real`, 0o666);
  symlinkSync('real', `${home}/link`);
  writeWhole(`${home}/link`, 'new');
  expect(readFileSync(`${home}/real`, 'utf8')).toBe('new');
  expect(statSync(`${home}/real`).mode & 0o777).toBe(0o666);
  expect(lstatSync(`${home}/link`).isSymbolicLink()).toBe(true);
});

test('a write that fails deletes its own draft, and nothing else', ({ scene: { home } }) => {
  mkdirSync(`${home}/folder`);
  writeFileSync(`${home}/folder/work`, 'kept');
  expect(() => writeWhole(`${home}/folder`, 'new')).toThrow('EISDIR');
  expect(readdirSync(home, { recursive: true })).toEqual(['folder', 'folder/work']);
});

test('the draft of a killed write is cleared away only by the file’s only writer', ({ scene: { home } }) => {
  writeFileSync(`${home}/file.honk-draft`, 'half');
  writeWhole(`${home}/file`, 'one');
  expect(existsSync(`${home}/file.honk-draft`)).toBe(true);
  writeWhole(`${home}/file`, 'two', { isOnlyWriter: true });
  expect(readdirSync(home)).toEqual(['file']);
});

test('appending keeps what was there', ({ scene: { home } }) => {
  appendWhole(`${home}/log`, 'one\n');
  appendWhole(`${home}/log`, 'two\n', { flush: true });
  expect(readFileSync(`${home}/log`, 'utf8')).toBe('one\ntwo\n');
});

test.runIf(existsSync('/dev/full'))('a full disk is named as such, with the file', () => {
  expect(() => appendWhole('/dev/full', 'line\n')).toThrow(
    'the disk is full (ENOSPC), so /dev/full was left',
  );
  expect(isDiskFull(new Error('another'))).toBe(false);
});
