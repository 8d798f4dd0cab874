import { createRequire } from 'node:module';
import { expect, test } from 'vitest';
import { dependencies } from '../../../../package.json';
import { Machine } from '../../../testing/machine.ts';
import { makeBugReport } from './bug-report.ts';
import { describeGrowth } from './growth.ts';
import { writeMarkdown } from './markdown.ts';
import { maskForStrangers } from './masking.ts';

const reportOn = (machine, wanted) => makeBugReport(machine.assess(), wanted, async () => []);
const counts = (...pairs) => pairs.map(([minute, ptys]) => ({ time: minute * 60_000, ptys }));

test('it counts by state, and gives away no secret and no home folder', async () => {
  const machine = new Machine();
  const key = `sk-ant-${'x'.repeat(20)}`;
  const agent = machine.run(
    `node /home/me/bin/gemini --token hunter2 --dir=/home/me/a ${key} {"env":{"MY_KEY":"hunter2"}} \u001b[2J\n#`,
  );
  machine.leak(agent, 12);
  machine.session(agent);
  const { markdown, ...rest } = await reportOn(machine, { pid: agent.pid });
  expect(rest).toMatchObject({ name: 'gemini', start_id: agent.startId, program_version: null });
  expect(markdown).toContain('# `gemini` holds 12 unused pseudo-terminals');
  expect(markdown).toMatch(/\| leaked \| 12 \|[^]*\| idle \| 1 \|/);
  expect(markdown).toContain('`node ~/bin/gemini --token … --dir=… … … …`');
  expect(markdown).toContain('about 6.5 terminals an hour, as an average over its age');
});

test('just after a release, it gives the peak', async () => {
  const machine = new Machine();
  const agent = machine.run('gemini');
  machine.leak(agent, 1);
  const { markdown } = await makeBugReport(machine.assess(), { pid: agent.pid }, async () =>
    counts([-9, 130], [-1, 370]),
  );
  expect(markdown).toMatch(
    /^# `gemini` held 370 pseudo-terminals[^]*Peak: 370 terminals[^]*about 30 terminals a minute/,
  );
});

test('a process that leaks nothing is not said to, and its backticks stay text', async () => {
  const machine = new Machine();
  const host = machine.run('/``a`<b>/tmux');
  machine.session(host);
  const { markdown } = await reportOn(machine, { pid: host.pid });
  expect(markdown).toContain('# `tmux` holds 1 pseudo-terminal\n');
  expect(markdown).toContain('- Command: ``` /``a`<b>/tmux ```');
});

test('the version of a real package is given, with where it came from', async () => {
  const machine = new Machine();
  const script = createRequire(import.meta.url).resolve('node-pty');
  const agent = machine.run('node', { argv: ['node', script] });
  machine.leak(agent, 1);
  const {
    markdown,
    program_version: version,
    node_pty_version: nodePty,
  } = await reportOn(machine, { pid: agent.pid });
  expect([version, nodePty]).toEqual([dependencies['node-pty'], dependencies['node-pty']]);
  expect(markdown).toContain('from the package.json of `node-pty`');
});

test('it says why there is nothing to report', async () => {
  const machine = new Machine();
  const { pid } = machine.run('sleep 5');
  await expect(reportOn(machine, { pid })).rejects.toThrow('neither holds nor uses a terminal');
  await expect(reportOn(machine, { pid, start_id: 'earlier' })).rejects.toThrow('has exited');
  await expect(reportOn(machine, { pid: 1 })).rejects.toThrow('may not see the open files');
  await expect(reportOn(machine, { pid: 77 })).rejects.toThrow('No process has PID 77');
});

test.for([
  [counts([0, 10], [30, 40], [60, 70]), 'about 1 terminal a minute, measured: from 10 to 70 in 60 minutes'],
  [counts([0, 10], [50, 400], [60, 3], [120, 33]), 'about 30 terminals an hour, measured: from 3 to 33'],
  [
    counts([0, 0], [20, 0], [21, 30], [22, 60], [23, 90], [24, 1]),
    '30 terminals a minute, measured: from 0 to 90 in 3 minutes',
  ],
  [counts([0, 70], [30, 70], [30.5, 71], [60, 71]), 'about 1 terminal an hour'],
  [
    counts([60, 240], [60, 1]),
    'about 2 terminals a minute, as an average over its age and not measured: it owned 240',
  ],
  [counts([0, 70], [60, 70]), 'none measured: from 70 to 70'],
  [counts([59.5, 60], [60, 70]), 'about 35 terminals an hour, as an average over its age and not measured'],
  [counts([60, 0]), 'no rate yet'],
])('growth from %j', ([history, words]) => {
  expect(describeGrowth(history.slice(0, -1), history.at(-1), 7200)).toContain(words);
});

test('a process that has just started is given no rate', () => {
  expect(describeGrowth([], { time: 0, ptys: 9 }, 3)).toBe(
    'no rate yet: it owns 9 terminals after running for 3 seconds',
  );
});

test.for([
  [['/Users/a.b'], '/Users/a.b /Users/a.bc /Users/axb p/-Users-a.b-app', '~ /Users/a.bc /Users/axb p/~-app'],
  [['/home/me', '/var/home/me'], '/var/home/me/x /home/me/y', '~/x ~/y'],
  [['/root'], '--root /root/x', '--root ~/x'],
  [['/'], '/bin/sh', '/bin/sh'],
])('the home folder %j is masked', ([homes, text, masked]) => {
  expect(maskForStrangers(text, homes)).toBe(masked);
});

test('node-pty 1.1.0 is a known cause, and only on macOS', () => {
  const facts = {
    pid: 7,
    name: 'Claude',
    command: 'Claude',
    version: { number: '1.2.3', source: 'Info.plist' },
    states: { leaked: 9, orphaned: 0, idle: 0, active: 0 },
    pool: { used: 9, max: 511 },
  };
  const onMac = writeMarkdown({ ...facts, nodePty: '1.1.0', isMac: true });
  expect(onMac).toMatch(/`1\.2\.3`, from its Info\.plist[^]*a known cause[^]*lsof -nP -p 7/);
  expect(onMac).not.toContain('Linux');
  expect(writeMarkdown({ ...facts, nodePty: '1.1.0', isMac: false })).toContain('does not explain it');
  expect(writeMarkdown({ ...facts, nodePty: '1.2.0-beta.19', isMac: true })).not.toContain('known cause');
});
