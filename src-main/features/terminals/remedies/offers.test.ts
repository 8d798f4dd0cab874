import { expect, test } from 'vitest';
import { describeOffers } from '../../../contract/remedies/wording.ts';
import { remedyOfKind } from '../../../core/feature.ts';
import { Machine, reachable } from '../../../testing/machine.ts';
import { FEATURES } from '../../features.ts';

function leakers() {
  const machine = new Machine();
  const [releasable, hardened, app] = [
    machine.run('gemini', { access: reachable(), cpuUse: 'moved' }),
    machine.run('codex'),
    machine.run('/Applications/Claude.app/Contents/MacOS/Claude'),
  ];
  for (const each of [releasable, hardened, app]) machine.leak(each, 10);
  const gentlerIn = (request) => {
    const plan = machine.plan(request);
    const { targets, skipped } = remedyOfKind(FEATURES, plan.remedy).advise?.(machine.assess(), plan) ?? plan;
    return Object.fromEntries([...targets, ...skipped].map(({ pid, gentler }) => [pid, gentler?.kind]));
  };
  return { machine, releasable, hardened, app, gentlerIn };
}

test('a plan to end says what would do instead, for its targets and for those that it spares', () => {
  const { releasable, hardened, app, gentlerIn } = leakers();
  const expected = { [releasable.pid]: 'release', [hardened.pid]: undefined, [app.pid]: 'restart' };
  expect([gentlerIn({ mode: 'clean' }), gentlerIn({ mode: 'named' })]).toEqual([expected, expected]);
  expect(gentlerIn({ mode: 'named', targets: [{ pid: 77 }] })).toEqual({ 77: undefined });
});

test('but not for a hung app, which a release would not help, nor in any other plan', () => {
  const { gentlerIn } = leakers();
  const plans = [gentlerIn({ mode: 'named', whileHung: true }), gentlerIn({ remedy: 'release' })];
  expect(plans.flatMap(Object.values).filter(Boolean)).toEqual([]);
});

test('each finding says why no gentler remedy comes first', () => {
  const findings = leakers().machine.usage().suspected_leaks;
  expect(Object.fromEntries(findings.map(({ name, remedies }) => [name, describeOffers(remedies)]))).toEqual({
    gemini: ['Honk can free up to 9 terminals while it keeps running.'],
    codex: ['Honk cannot free its terminals while it runs, since gdb is not installed.'],
    claude: [
      'Honk cannot free its terminals while it runs, since gdb is not installed.',
      'Restarting it frees 10 terminals.',
    ],
  });
});

test('a release that needs another process too comes with the command for both', () => {
  const { machine, releasable } = leakers();
  const heirs = ['one', 'two'].map((name) =>
    machine.run(name, { access: reachable(), parentPid: releasable.pid }),
  );
  for (const heir of heirs) for (const pty of machine.ptys.slice(0, 10)) machine.hold(heir, pty, 'master');
  const { remedies } = machine.usage().suspected_leaks.find(({ pid }) => pid === releasable.pid);
  expect(remedies[0]).toMatchObject({
    available: false,
    reason: expect.stringContaining('and 1 more hold 10'),
  });
  expect(remedies[0].run.filter((word) => word === '--pid')).toHaveLength(3);
});

test('a remedy that does not exist is named', () => {
  expect(() => remedyOfKind(FEATURES, 'reboot')).toThrow('There is no remedy "reboot"');
});
