import { readdirSync, readFileSync } from 'node:fs';
import picomatch from 'picomatch';
import { expect, test } from 'vitest';
import { GATED, UNMEASURED } from './coverage-gate.ts';

const DESTRUCTIVE = [
  /\.kill\(|\bkillSignal\b|\bsendSignal\(|\.(signal|hangUp)\(/,
  /\b(rm|rmdir|unlink|f?truncate)(Sync)?\(/,
  /\bkill-(session|server|window|pane)\b|\['rm',|'bootout'/,
  /\b(exec|spawn|run)\w*\('(rm|p?kill|killall)'/,
  /'(-D|--hard|prune)'|'worktree', 'remove'|\bDELETE FROM\b/,
];

const isDestructive = (code) => DESTRUCTIVE.some((pattern) => pattern.test(code));
const sources = readdirSync('src-main', { recursive: true })
  .map((file) => `src-main/${file}`)
  .filter((file) => /\.(tsx?|js|py)$/.test(file) && !/\.test\.ts$|\/testing\//.test(file));

test('every file that signals or deletes is inside the coverage gate', () => {
  const isAccountedFor = picomatch([...Object.keys(GATED), ...UNMEASURED]);
  const destructive = sources.filter((file) => isDestructive(readFileSync(file, 'utf8')));
  expect(destructive).toContain('src-main/system/whole-file.ts');
  expect(destructive.filter((file) => !isAccountedFor(file))).toEqual([]);
});

// Vitest passes a group that has no files, as after a move.
test.each([...Object.keys(GATED), ...UNMEASURED].flatMap(withBracesExpanded))('%s names a file', (glob) => {
  expect(sources.some((file) => picomatch.isMatch(file, glob))).toBe(true);
});

test.each([
  'process.kill(pid)',
  'await rm(folder)',
  'fs.unlinkSync(file)',
  "git.run('branch', '-D', name)",
  '`kill-session -t ${id}`',
])('%s counts as destructive', (code) => {
  expect(isDestructive(code)).toBe(true);
});

function withBracesExpanded(glob) {
  const [braces, choices] = /\{(.*)\}/.exec(glob) ?? [];
  return braces ? choices.split(',').map((choice) => glob.replace(braces, choice)) : glob;
}
