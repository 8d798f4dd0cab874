import { expect, test } from 'vitest';
import { Machine } from '../../testing/machine.ts';
import { changeSince } from './consent.ts';

function changeAfter(happen) {
  const machine = new Machine();
  const terminal = machine.run('xterm');
  const shell = machine.session(terminal);
  const build = machine.session(terminal, 'make');
  const agent = machine.run('gemini');
  const startUnder = (parent, command) =>
    machine.runOn({ id: parent.controllingPty }, command, { parentPid: parent.pid, leadsSession: false });

  const request = { mode: 'named', targets: [terminal, agent] };
  const shown = machine.plan(request);
  happen({ machine, terminal, shell, build, agent, startUnder });
  return changeSince(shown, machine.plan(request), machine.assess());
}

test.each([
  ['a new tab', ({ machine, terminal }) => machine.session(terminal, 'vim'), /^vim .* would now end as well/],
  ['a job in a shell that was shown', ({ shell, startUnder }) => startUnder(shell, 'deploy'), /^deploy/],
  ['a shell that became its job', ({ shell }) => Object.assign(shell, { argv: ['ssh'] }), /^ssh/],
  [
    'a job that needs no terminal',
    ({ machine, build }) => machine.run('upload', { parentPid: build.pid }),
    /^ending xterm .* risks more/,
  ],
  ['an agent that woke', ({ agent }) => Object.assign(agent, { cpuUse: 'moved' }), /^gemini .* in use/],
])('a yes does not cover %s', (_, happen, words) => {
  expect(changeAfter(happen)).toMatch(words);
});

test.each([
  [
    'the next step of a build that was shown',
    ({ build, startUnder }) => startUnder(startUnder(build, 'cc'), 'as'),
  ],
  ['a session that has gone by itself', ({ build }) => Object.assign(build, { state: 'zombie' })],
])('a yes still covers %s', (_, happen) => {
  expect(changeAfter(happen)).toBeNull();
});
