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

test('an edit may not put the warning level above the critical one, though the file may', ({ scene }) => {
  const alerts = (key, from, to) => ({ table: 'alerts', key: `pool_${key}_percent`, from, to });
  expect(() => save([alerts('warning', 70, 91)])).toThrow('above the critical level, 90');
  expect(() => save([alerts('critical', 90, 69)])).toThrow('below the warning level, 70');
  scene.settings('[alerts]\npool_warning_percent = 95\n');
  expect(save([threshold(4, 9)])).toEqual([]);
  expect(loadSettings()).toMatchObject({ problem: null, settings: { alerts: { pool_warning_percent: 95 } } });
});

test('a masked URL is never written, and a conflict gives away no secret', ({ scene }) => {
  const url = (from, to) => ({ table: 'integrations', key: 'webhook_url', from, to });
  const masked = 'https://••••@127.0.0.1/••••';
  scene.settings('[integrations]\nwebhook_url = "https://me:s3cret@127.0.0.1?key=s3cret"\n');
  expect(save([url(masked, masked)])).toEqual([]);
  expect(() => save([url(masked, `${masked}x`)])).toThrow('given whole');
  expect(save([url('', 'http://127.0.0.1/new')])).toMatchObject([{ inFile: masked }]);
  expect(loadSettings().settings.integrations.webhook_url).toBe('https://me:s3cret@127.0.0.1?key=s3cret');
});

test('the comments of an entry that is removed go with it, and not to one that is added', ({ scene }) => {
  scene.settings('[safety]\nprotect = [\n  "kept", # stays\n  # the shop’s\n  "postgres", # has orders\n]\n');
  save([protect(['kept', 'postgres'], ['kept', 'redis'])]);
  expect(readFileSync(scene.config, 'utf8')).toMatch(
    /^\[safety]\nprotect = \[\n {2}"kept", # stays\n {2}"redis",?\n]\n$/,
  );
});

test('a value in quotes is edited as what it means, and others stay as they were typed', ({ scene }) => {
  scene.settings(
    '[pty]\nthreshold = "7" # mine\nidle_after_secs = "60"\n[alerts]\nnotifications = "false"\n',
  );
  const notifications = { table: 'alerts', key: 'notifications', from: false, to: true };
  expect(save([threshold(7, 9), notifications])).toEqual([]);
  expect(readFileSync(scene.config, 'utf8')).toBe(
    '[pty]\nthreshold = 9 # mine\nidle_after_secs = "60"\n[alerts]\nnotifications = true\n',
  );
});

test('a pasted invisible character is named, and not saved', ({ scene }) => {
  scene.settings('[safety]\nprotect = []\n');
  expect(() => save([protect([], ['postgres\u200b'])])).toThrow('has an invisible character (U+200B');
  expect(loadSettings()).toMatchObject({ problem: null, settings: { safety: { protect: [] } } });
});
