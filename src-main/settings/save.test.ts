import { readFileSync } from 'node:fs';
import { expect } from 'vitest';
import { liveTest as test } from '../testing/live.ts';
import { loadSettings } from './load.ts';
import { save } from './save.ts';

const protect = (from, to) => ({ table: 'safety', key: 'protect', from, to });
const threshold = (from, to) => ({ table: 'pty', key: 'threshold', from, to });

test('a list keeps the entries that the person never saw, and the file’s own removals', ({ scene }) => {
  scene.settings('[safety]\nprotect = ["seen", "removed", "by hand"] # mine\n');
  expect(save([protect(['seen', 'removed', 'gone'], ['seen', 'gone', 'new'])])).toEqual([]);
  expect(loadSettings().settings.safety.protect).toEqual(['seen', 'by hand', 'new']);
  expect(readFileSync(scene.config, 'utf8')).toContain('# mine');
});

test('a value that was changed both ways is a conflict, and nothing is saved', ({ scene }) => {
  const text = '[pty]\nthreshold = 7\n';
  scene.settings(text);
  expect(save([protect([], ['new']), threshold(4, 9)])).toEqual([{ ...threshold(4, 9), inFile: 7 }]);
  expect(readFileSync(scene.config, 'utf8')).toBe(text);
});

test.for([
  ['agrees with the file', threshold(4, 7), 7],
  ['was put back as it had been', threshold(4, 4), 7],
  ['starts from the file', threshold(7, 9), 9],
])('an edit that %s is no conflict', ([, edit, saved], { scene }) => {
  scene.settings('[pty]\nthreshold = 7\n');
  expect(save([edit])).toEqual([]);
  expect(loadSettings().settings.pty.threshold).toBe(saved);
});

test('nothing is put on top of a broken file, even where that would mend it', ({ scene }) => {
  const text = '[safety]\nprotect = "gemini"\n';
  scene.settings(text);
  expect(() => save([protect([], ['new'])])).toThrow('safety.protect');
  expect(readFileSync(scene.config, 'utf8')).toBe(text);
});
