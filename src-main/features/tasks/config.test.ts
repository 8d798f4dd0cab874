import { mkdirSync, writeFileSync } from 'node:fs';
import { expect, vi } from 'vitest';
import { liveTest as test } from '../../testing/live.ts';
import { loadAgencyConfig } from './config.ts';

function load(scene, text) {
  for (const name of ['HOME', 'XDG_CONFIG_HOME']) vi.stubEnv(name, scene.home);
  mkdirSync(`${scene.home}/shop/.agency`, { recursive: true });
  writeFileSync(`${scene.home}/shop/.agency/config.toml`, text);
  return loadAgencyConfig(`${scene.home}/shop`);
}

test('a number or a switch may be in quotes, and a variable stays text', ({ scene }) => {
  const text = 'concurrency = "7"\nconfirm_by_default = "true"\n[worktree]\nenv = { PIN = "007" }';
  expect(load(scene, text)).toMatchObject({
    concurrency: 7,
    confirm_by_default: true,
    dwell_secs: 2,
    worktree: { env: { PIN: '007' } },
  });
});

test.for([
  ['setup = "npm ci\n', 'config.toml: line 2: a quote is missing'],
  ['setup = npm ci\n', 'config.toml: line 2: quotes are missing'],
  ['copy = [".env"\u200b]\n', 'config.toml: line 2, column 15: there is an invisible character'],
])('a slip of the keyboard is named: %j', ([line, cause], { scene }) => {
  expect(() => load(scene, `[worktree]\n${line}`)).toThrow(cause);
});
