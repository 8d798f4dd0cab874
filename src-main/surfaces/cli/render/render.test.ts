import stringWidth from 'string-width';
import { expect, test } from 'vitest';
import { Machine } from '../../../testing/machine.ts';
import { Page } from './page.ts';
import { renderPlan, renderResult } from './remedy.ts';
import { renderUsage } from './usage.ts';

function busyMachine() {
  const machine = new Machine();
  const agent = machine.run('node /usr/local/bin/gemini --model=日本語');
  machine.leak(agent, 380);
  machine.session(agent);
  machine.leak(machine.run('node dev-server.js'), 12);
  machine.session(machine.run('xterm'), 'vim notes.md');
  machine.orphan();
  machine.orphan();
  return machine;
}

function rendered(render, value, sink = { columns: 80 }) {
  const parts = [];
  render(new Page({ ...sink, write: (part) => parts.push(part) }, {}, {}), value);
  return parts.join('');
}

test('show', () => expect(rendered(renderUsage, busyMachine().usage())).toMatchSnapshot());

test('show with nothing to report', () =>
  expect(rendered(renderUsage, new Machine().usage())).toMatchSnapshot());

test('show in colour', () => {
  expect(
    rendered(renderUsage, busyMachine().usage(), { columns: 80, isTTY: true }).replaceAll('\x1b', '␛'),
  ).toMatchSnapshot();
});

test('show fits a narrow terminal', () => {
  const text = rendered(renderUsage, busyMachine().usage(), { columns: 36 });
  expect(Math.max(...text.split('\n').map((line) => stringWidth(line)))).toBeLessThanOrEqual(36);
  expect(text).toMatchSnapshot();
});

test('a plan and its result', () => {
  const plan = busyMachine().plan();
  const attempts = plan.targets.map((target, index) => ({
    ...target,
    success: index !== 2,
    outcome: index === 2 ? 'survived' : 'ended',
    summary: index === 2 ? 'is still running 3 s after it was asked to end' : 'has ended',
  }));
  const result = {
    verb: plan.verb,
    before: { total_ptys: 396 },
    after: { total_ptys: 14 },
    attempts,
    skipped: plan.skipped,
    freed_ptys: 382,
  };
  expect(rendered(renderPlan, plan)).toMatchSnapshot();
  expect(rendered(renderResult, result)).toMatchSnapshot();
});
