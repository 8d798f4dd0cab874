import { mkdirSync, symlinkSync } from 'node:fs';
import { expect } from 'vitest';
import { readProtectList } from '../core/processes/protect-list.ts';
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
  ...['""', '"3.5"', '"1,000"', '"0x10"', '"0"', '"true"'].map((value) => [
    `[pty]\nthreshold = ${value}`,
    /pty\.threshold \(expected a whole number/,
  ]),
  ['[safety]\nallow_root = "1"', /safety\.allow_root \(expected true or false/],
  ['[integrations]\nwebhook_format = "teams"', /webhook_format \(expected one of auto, slack/],
  ...['8125', 'h:0', 'h:70000', 'http://h', 'h/x', 'a b', 'me@h'].map((address) => [
    `[integrations]\nstatsd_address = "${address}"`,
    /statsd_address \(expected a host and a port/,
  ]),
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

test('a number or a switch may be in quotes, and a scheme or a format in capitals', ({ scene }) => {
  scene.settings(`[pty]\nthreshold = "7"\nidle_after_secs = ' 60 '\n[safety]\nallow_root = "false"
    [leftovers]\nauto_clean = "True"\n[integrations]\nwebhook_url = " HTTP://Host/Path"\nwebhook_format = "Discord"`);
  expect(loadSettings()).toMatchObject({
    problem: null,
    settings: {
      pty: { threshold: 7, idle_after_secs: 60 },
      safety: { allow_root: false },
      leftovers: { auto_clean: true },
      integrations: { webhook_url: 'HTTP://Host/Path', webhook_format: 'discord' },
    },
  });
});

test.for([
  ['protect = ["s3cret]\n', 'line 2: a quote is missing'],
  ['protect = ["s3cret]\r\n', 'line 2: a quote is missing'],
  ['protect = ["s3cret', 'line 2: a quote is missing'],
  ["protect = ['s3cret]\n", 'line 2: a quote is missing'],
  ['protect = ["s3cret#1]\n', 'line 2: a quote is missing'],
  ['protect = [s3cret"]\n', 'line 2: a quote is missing'],
  ['protect = ["s3cret, "b"]\n', 'line 2: a quote is missing'],
  ['protect = [\n  "a",\n  "s3cret,\n]\n', 'line 4: a quote is missing'],
  ['protect = ["""s3cret]\n\n', 'a quote is missing'],
  ['protect = [s3cret] # it’s "mine\n', 'line 2: quotes are missing'],
  ['protect = [\n  s3cret,\n]\n', 'line 3: quotes are missing'],
  ['address = 127.0.0.1:8125\n', 'line 2: quotes are missing'],
  ['url = https://h/s3cret?a=b\n', 'line 2: quotes are missing'],
  ['secs = 7 // seven\n', 'line 2: a comment begins with #'],
  ['secs = ７\n', 'line 2: a digit is not a plain one'],
  ['secs = 30s\n', /line 2: (?!quotes)/],
  ['protect = [“s3cret”]\n', 'line 2: a quote is curly'],
  ['protect = ["s3cret”]\n', 'line 2: a quote is curly'],
  ['protect = ["C:\\s3cret"]\n', 'Double the backslash'],
  ['protect\u00a0= []\n', 'line 2, column 8: there is an invisible character (U+00A0, a no-break space)'],
  ['\ufeffprotect = []\n', 'line 2, column 1: there is an invisible character (U+FEFF'],
  ['protect = []\u200b\n', 'line 2, column 13: there is an invisible character (U+200B'],
  ['allow_root = tr\u2060ue\n', 'line 2, column 16: there is an invisible character (U+2060)'],
  ['protect = ["s3cret\u001b"]\n', 'line 2, column 19: there is an invisible character (U+001B'],
  ['protect = [] # a\u0007\n', 'line 2, column 17: there is an invisible character (U+0007)'],
  ['protect = ["a\u00a0b"] "x"\n', 'line 2: each key-value'],
])('a slip of the keyboard is named, and its line is not quoted: %j', ([line, cause], { scene }) => {
  scene.settings(`[safety]\n${line}`);
  const { problem } = loadSettings();
  expect(problem).toMatch(cause);
  expect(problem).not.toContain('s3cret');
});

test('a zero-width character inside quotes protects the name with it, and the one without', ({ scene }) => {
  scene.settings('[safety]\nprotect = ["postgres\u200b", "/work/\u200eshop"]\n');
  const { problem, settings } = loadSettings();
  expect([problem, settings.safety.protect]).toEqual([null, ['postgres', '/work/shop']]);
  const [, shop] = readProtectList(settings.safety.protect);
  const folders = ['/work/shop', '/work/\u200eshop/api', '/work/other'];
  expect(folders.map((folder) => shop.covers({ folder }, { aliases: [] }))).toEqual([true, true, false]);
});

test.for(['codex\ufe0f', 'co\u200ddex', 'claude，codex'])('the entry %j protects codex', (entry) => {
  expect(readProtectList([entry])[0].covers({ folder: null }, { aliases: ['codex'] })).toBe(true);
});

test('an invisible character is fine in a comment, as an escape, and inside an emoji', ({ scene }) => {
  scene.settings('[safety] # \u200b\nprotect = ["a\\u200Bb", "👩\u200d💻"] # \u200b\n');
  expect(loadSettings()).toMatchObject({
    problem: null,
    settings: { safety: { protect: ['a\u200bb', '👩\u200d💻'] } },
  });
});

test('a file that cannot be read is a problem, not the defaults', ({ scene }) => {
  mkdirSync(scene.config);
  expect(loadSettings().problem).toContain('EISDIR');
});

test('a link to a file that has gone is a problem, not the defaults', ({ scene }) => {
  symlinkSync(`${scene.home}/dotfiles/honk.toml`, scene.config);
  expect(loadSettings().problem).toContain('ENOENT');
});
