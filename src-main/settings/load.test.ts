import { mkdirSync, symlinkSync } from 'node:fs';
import { expect } from 'vitest';
import { liveTest as test } from '../testing/live.ts';
import { loadSettings } from './load.ts';

test('a missing file means the defaults, and flags beat the file', ({ scene }) => {
  expect(loadSettings()).toMatchObject({ problem: null, settings: { pty: { threshold: 4 } } });
  scene.settings('[pty]\nthreshold = 9\nidle_after_secs = 5');
  expect(loadSettings({ threshold: 2, idle_after_secs: undefined }).settings.pty).toMatchObject({
    threshold: 2,
    idle_after_secs: 5,
  });
});

test('a BOM and CRLF line ends are fine', ({ scene }) => {
  scene.settings('\ufeff[safety]\r\nprotect = ["café"] # mine\r\n');
  expect(loadSettings()).toMatchObject({ problem: null, settings: { safety: { protect: ['café'] } } });
});

test.for([
  ['[pty]\ntreshold = 3', /unknown key pty\.treshold \(expected .*threshold/],
  ['protect = ["x"]', /unknown key protect \(expected .*safety/],
  ['[pty]\nthreshold = "3"', /pty\.threshold \(expected a whole number/],
  ['[safety]\nprotect = "x"', /safety\.protect \(expected a list/],
  ['[safety]\nprotect = [""]', /safety\.protect\.0/],
  ['\n[pty\n', /line 2/],
  [Buffer.from('\ufeff[pty]', 'utf16le'), /utf-8/],
  ['#'.repeat(2 ** 20 + 1), /limit of 1 MiB/],
])('a broken file is named with its cause (%#)', ([text, cause], { scene }) => {
  scene.settings(text);
  const { problem, settings } = loadSettings();
  expect(problem).toMatch(cause);
  expect(problem).toContain(scene.config);
  expect(settings.pty.threshold).toBe(4);
});

test('a file that cannot be read is a problem, not the defaults', ({ scene }) => {
  mkdirSync(scene.config);
  expect(loadSettings().problem).toContain('EISDIR');
});

test('a link to a file that has gone is a problem, not the defaults', ({ scene }) => {
  symlinkSync(`${scene.home}/dotfiles/honk.toml`, scene.config);
  expect(loadSettings().problem).toContain('ENOENT');
});
