import fc from 'fast-check';
import { expect, test } from 'vitest';
import { choicesForFinding } from '../../../contract/remedies/choices.ts';
import { notesOnTarget } from '../../../contract/remedies/plan-wording.ts';
import { autoReleasable, releasedIn } from '../../../contract/remedies/requests.ts';
import { leakedPtys } from '../../../contract/terminals/pool.ts';
import { changeSince } from '../../../core/remedies/consent.ts';
import { Machine, reachable, SELF_PID } from '../../../testing/machine.ts';
import { hasOnlyInherited } from '../ledger/inheritance.ts';
import { holdersOf } from '../ledger/ledger.ts';
import { riskToParent } from './access/darwin-parents.ts';
import { tallyLeft } from './left.ts';
import { selectPtys } from './selection.ts';

const NO_GDB = { debugger: 'gdb is not installed' };
const BOTH = ['debugger', 'inspector'];

function leaker(count = 10, access = reachable(), command = 'node /bin/gemini') {
  const machine = new Machine();
  const agent = machine.run(command, { access });
  const ptys = machine.leak(agent, count);
  const plan = (request, settings) => machine.plan({ remedy: 'release', ...request }, settings);
  return { machine, agent, ptys, plan };
}
const named = (...subjects) => ({ mode: 'named', targets: subjects.map(({ pid }) => ({ pid })) });

test('a finding lists release first, and an agent in use needs no naming', () => {
  const { machine, agent, plan } = leaker();
  machine.session(agent, 'npm test');
  expect(machine.usage().suspected_leaks[0]).toMatchObject({
    action: 'manual',
    remedies: [
      { kind: 'release', frees: 9, available: true, reason: null, route: 'debugger' },
      { kind: 'end', frees: 11 },
    ],
  });
  expect(plan()).toMatchObject({
    frees: 9,
    ends: [],
    targets: [{ release: { route: 'debugger', takes: 9 } }],
  });
});

test('it leaves what is watched, standard, shared or only just leaked, and says why', () => {
  const { machine, agent, ptys, plan } = leaker(12);
  agent.access.watched = new Set([agent.descriptors[0].fd, agent.descriptors[1].fd]);
  agent.descriptors[2].fd = 1;
  machine.hold(machine.run('mcp-server', { parentPid: agent.pid, access: reachable() }), ptys[3], 'master');
  ptys[4].isFresh = true;
  ptys[5].node = null;
  const { frees, targets } = plan();
  expect(frees).toBe(5);
  expect(targets[0].left.flatMap(({ run }) => run?.slice(3) ?? [])).toEqual([
    'release',
    '--pid',
    '2002',
    '--pid',
    '2003',
  ]);
  expect(notesOnTarget(targets[0]).slice(1)).toEqual([
    '2 terminals stay open: the process is watching them.',
    '1 terminal stays open: the process has it as stdin, stdout or stderr.',
    '1 terminal stays open: mcp-server (PID 2003) holds it too.',
    '2 terminals stay open: Honk has not seen them unused for a whole second.',
    '1 terminal stays open: Honk needs it in order to free the others safely.',
  ]);
});

test('a pair that was used recently is taken only for a person', () => {
  const { machine, agent, ptys, plan } = leaker();
  for (const pty of ptys.slice(0, 4)) machine.hold(agent, pty, 'slave');
  for (const pty of ptys.slice(1, 7)) pty.silentSecs = 5;
  expect([plan().frees, plan({ mode: 'unattended' }).frees]).toEqual([8, 5]);
});

test('PTYs that a child inherited are freed by naming both, unless the child cannot be reached', () => {
  const { machine, agent, ptys, plan } = leaker();
  const child = machine.run('mcp-server', { parentPid: agent.pid, access: reachable() });
  for (const pty of ptys) machine.hold(child, pty, 'master');
  expect(plan().skipped).toMatchObject([
    {
      reason: `mcp-server (PID ${child.pid}) holds 10 of its terminals too`,
      run: ['honk', 'watchdog', 'pty', 'release', '--pid', `${agent.pid}`, '--pid', `${child.pid}`],
    },
  ]);
  expect(plan(named(agent, child)).frees).toBe(9);
  child.access = reachable(NO_GDB);
  expect(plan(named(agent, child))).toMatchObject({ frees: 0, targets: [] });
});

test('the inspector is used only when a person has chosen it', () => {
  const { machine, plan } = leaker(10, reachable({ ...NO_GDB, inspector: null }));
  expect(plan().skipped[0].run.slice(-2)).toEqual(['--route', 'inspector']);
  expect(plan({ mode: 'unattended', routes: BOTH }).targets).toEqual([]);
  expect(machine.plan({ remedy: 'clean all', routes: BOTH }).targets).toMatchObject([{ signal: 'SIGTERM' }]);
  const release = { route: 'inspector', why_no_debugger: NO_GDB.debugger };
  expect(plan({ routes: BOTH }).targets).toMatchObject([{ release }]);
  expect(machine.usage().suspected_leaks[0].remedies[0]).toMatchObject({ available: true, ...release });
});

test.each([
  [['inspector'], 'it has no inspector'],
  [BOTH, 'gdb is not installed, and it has no inspector'],
])('with the routes %j closed, the reason covers each', (routes, reason) => {
  expect(leaker(10, reachable(NO_GDB)).plan({ routes }).skipped).toMatchObject([{ reason }]);
});

test('a password prompt needs a person', () => {
  const { plan } = leaker(10, { ...reachable(), debugger: { file: 'lldb', asksForPassword: true } });
  expect(notesOnTarget(plan().targets[0])).toContain('macOS may ask for your password first.');
  expect(plan({ mode: 'unattended' }).skipped[0].reason).toMatch(/DevToolsSecurity/);
});

test('other programs, and groups, are released only by name', () => {
  const { machine, agent, plan } = leaker(10, reachable(), 'socat');
  const helpers = Array.from({ length: 5 }, () => machine.run('prompt-helper', { access: reachable() }));
  for (const helper of helpers) machine.leak(helper, 2);
  expect(plan()).toMatchObject({ targets: [], skipped: { length: 6 } });
  expect([plan(named(agent)).frees, plan(named(...helpers)).frees]).toEqual([9, 5]);
  const [target] = plan(named(agent)).targets;
  expect(target.caution).toContain('virtual serial port');
  expect(autoReleasable({ attempts: [{ ...target, success: true }] })).toEqual([]);
});

test('a debugger has to leave one PTY, so one is not worth a pause', () => {
  const { agent, plan } = leaker(1);
  expect(plan(named(agent)).skipped[0].reason).toMatch(/only one of its terminals/);
  agent.access = reachable({ inspector: null });
  expect(plan({ ...named(agent), routes: ['inspector'] }).frees).toBe(1);
});

test('the agent that runs Honk may be released, with what its command inherited, unless it is protected', () => {
  const { machine, agent, ptys, plan } = leaker();
  const shell = machine.run('bash -c honk|tail', { parentPid: agent.pid });
  const self = Object.assign(
    machine.processes.find(({ pid }) => pid === SELF_PID),
    { parentPid: shell.pid, ageSecs: 1 },
  );
  for (const heir of [shell, self, machine.run('tail', { parentPid: shell.pid })]) {
    for (const pty of ptys) machine.hold(heir, pty, 'master');
  }
  expect(machine.usage().suspected_leaks[0]).toMatchObject({
    action: 'never',
    remedies: [{ available: true, frees: 9 }, { available: false }],
  });
  expect(plan({}, { safety: { protect: ['gemini'] } }).skipped[0].reason).toMatch(/safety.protect/);
  agent.access = reachable(NO_GDB);
  expect(machine.plan({ remedy: 'clean all' })).toMatchObject({ targets: [], skipped: [{ pid: agent.pid }] });
});

test('a low PID is released unattended, and another user’s process is not', () => {
  const { agent, plan } = leaker();
  agent.pid = 500;
  expect(plan({ mode: 'unattended' }).frees).toBe(9);
  agent.uid = 502;
  expect(plan({ mode: 'unattended' }).skipped[0].reason).toMatch(/never frees the terminals of another user/);
});

test('a yes to a release never covers an ending, or another route', () => {
  const { machine, agent, plan } = leaker();
  const [shownAll, shownOne] = [machine.plan({ remedy: 'clean all' }), plan({ routes: BOTH })];
  expect(shownAll.verb.endsProcesses).toBe(false);
  agent.access = reachable({ ...NO_GDB, inspector: null });
  for (const [shown, now] of [
    [shownAll, machine.plan({ remedy: 'clean all' })],
    [shownOne, plan({ routes: BOTH })],
  ]) {
    expect(changeSince(shown, now, machine.assess())).toMatch(/another way/);
  }
});

test('whatever is taken is leaked, unwatched, above stderr, and let go by all that hold it', () => {
  const holding = fc.record({
    holder: fc.nat(2),
    end: fc.constantFrom('master', 'slave'),
    fd: fc.nat(30),
    isWatched: fc.boolean(),
  });
  const pool = fc.array(fc.array(holding, { minLength: 1, maxLength: 3 }), { maxLength: 12 });
  let taken = 0;
  const property = fc.property(pool, fc.boolean(), (holdings, isUnattended) => {
    const machine = new Machine();
    const holders = ['gemini', 'claude', 'stranger'].map((name) =>
      machine.run(name, { access: reachable() }),
    );
    for (const held of holdings) {
      const pty = machine.open(null);
      for (const { holder, end, fd, isWatched } of held) {
        if (holders[holder].descriptors.some((each) => each.fd === fd)) continue;
        machine.hold(holders[holder], pty, end, fd);
        if (isWatched) holders[holder].access.watched.add(fd);
      }
    }
    const selections = selectPtys(machine.assess(), holders.slice(0, 2), isUnattended);
    for (const [subject, { takes }] of selections) {
      for (const [pty, descriptors] of takes) {
        taken++;
        expect(pty.users).toEqual([]);
        expect(descriptors).toEqual(subject.descriptors.filter((each) => each.pty === pty.id));
        expect(descriptors.filter(({ fd }) => fd <= 2 || subject.access.watched.has(fd))).toEqual([]);
        expect(holdersOf(pty).filter((each) => !selections.get(each)?.takes.has(pty))).toEqual([]);
      }
    }
  });
  fc.assert(property, { seed: 12, numRuns: 300 });
  expect(taken).toBeGreaterThan(50);
});

test.each([
  [{ inspector: null }, 'release --pid 2002 --route inspector --plan'],
  [{}, 'clean --pid 2002 --plan'],
])('unread output points to the next remedy, as a plan', (obstacles, command) => {
  const { machine, agent } = leaker(10, reachable(obstacles));
  const [{ run }] = tallyLeft(machine.assess(), agent, { left: ['unread'], sharers: new Set() });
  expect(run.join(' ')).toBe(`honk watchdog pty ${command}`);
});

test('under Yama a person is told of the password, and nothing unattended gets that far', () => {
  const tool = { file: 'gdb', asksForPassword: true, needsCapability: true };
  const { machine, agent, plan } = leaker(10, { ...reachable(), debugger: tool });
  expect(machine.usage().suspected_leaks[0].remedies[0]).toMatchObject({
    available: true,
    asks_for_password: true,
  });
  const [target] = plan().targets;
  expect(notesOnTarget(target).join(' ')).toMatch(/only with your password.*no setting changes/);
  expect(autoReleasable({ attempts: [{ ...target, success: true }] })).toEqual([]);
  expect(plan({ mode: 'unattended' })).toMatchObject({
    targets: [],
    skipped: [
      {
        reason: expect.stringMatching(/^this system.*only with your password$/),
        run: expect.arrayContaining([`${agent.pid}`]),
      },
    ],
  });
});

test('on a Mac, a parent that might take the process for gone makes it a release by name', () => {
  const { machine, agent, plan } = leaker();
  const patient = ['/bin/zsh', '/bin/bash run.sh', '/usr/local/bin/node gemini', 'tmux'].map((each) =>
    machine.run(each),
  );
  expect([machine.processes[0], ...patient].map(riskToParent)).toEqual(Array(5).fill(null));

  const risk = riskToParent(machine.run('python3 harness.py'));
  agent.access = { ...reachable(), risk };
  expect(risk).toMatch(/its parent \(PID \d+\) might take it for gone/);
  for (const mode of ['clean', 'unattended']) {
    expect(plan({ mode })).toMatchObject({
      targets: [],
      skipped: [{ reason: risk, run: expect.any(Array) }],
    });
  }
  expect(plan(named(agent)).targets).toMatchObject([{ risks: [risk] }]);
});

test('what a release had to keep is counted apart, makes no finding, and spares the next leak’s', () => {
  const { machine, agent, ptys, plan } = leaker(6);
  for (const pty of ptys) pty.left = { cause: 'kept', route: 'debugger' };
  const usage = machine.usage();
  expect(usage).toMatchObject({
    states: { leaked: 6 },
    kept_ptys: 6,
    processes: [{ leaked_count: 0, kept_count: 6 }],
    programs: [{ leaked_count: 0 }],
    suspected_leaks: [],
  });
  expect(leakedPtys(usage)).toBe(0);
  expect(plan(named(agent)).skipped[0].reason).toMatch(/only 6 of its terminals.*one of each kind/);

  machine.leak(agent, 20);
  expect([machine.usage().suspected_leaks[0].reason, plan().frees]).toEqual([
    expect.stringContaining('20 terminals'),
    20,
  ]);
});

test('a route that has just failed is not suggested again, though a person may insist', () => {
  const { machine, agent, ptys, plan } = leaker(40);
  for (const pty of ptys) pty.left = { cause: 'unread', route: 'debugger' };
  const finding = () => machine.usage().suspected_leaks[0];
  expect(finding().remedies[0]).toMatchObject({
    available: false,
    reason: expect.stringContaining(
      'the debugger has just tried, and the process has yet to read output from 40',
    ),
  });
  expect(plan().frees).toBe(39);

  agent.access = reachable({ inspector: null });
  expect(choicesForFinding({ lead: finding(), members: [finding()] })[0]).toMatchObject({
    label: 'Free 40 terminals…',
    request: { routes: ['inspector'] },
  });

  machine.leak(agent, 10);
  expect([finding().remedies[0], plan()]).toMatchObject([{ route: 'debugger', frees: 9 }, { frees: 9 }]);
});

test('a master is only inherited by an interactive shell, and by what shares it under one', () => {
  const { machine, agent, ptys } = leaker(1, reachable(), 'tab-server');
  const shell = machine.session(agent, 'bash');
  const [job, script] = [machine.run('vim', { parentPid: shell.pid }), machine.run('bash build.sh')];
  for (const holder of [shell, job, script]) machine.hold(holder, ptys[0], 'master');
  const [own] = machine.leak(job, 1);

  const assessment = machine.assess();
  const inherits = (holder, { id }) =>
    hasOnlyInherited(
      assessment.ledger,
      holder,
      assessment.ledger.ptys.find((pty) => pty.id === id),
    );
  expect([agent, shell, job, script].map((holder) => inherits(holder, ptys[0]))).toEqual([
    false,
    true,
    true,
    false,
  ]);
  expect(inherits(job, own)).toBe(false);
});

test('what several tabs inherited is offered as one release, which blames none of them', () => {
  const machine = new Machine();
  const app = machine.run('tab-server');
  const tab = () => Object.assign(machine.session(app, 'bash'), { access: reachable() });
  const [first, second] = [tab(), tab()];
  const job = machine.run('sleep 500', { parentPid: first.pid, access: reachable() });
  for (const pty of machine.leak(first, 20)) {
    for (const heir of [second, job]) machine.hold(heir, pty, 'master');
  }

  const [lead] = machine.usage().suspected_leaks;
  expect(lead.advice).toMatch(/only inherited.*tab-server/);
  const [choice] = choicesForFinding({ lead, members: [lead] });
  expect(choice).toMatchObject({ label: 'Free 19 terminals…', obstacle: null });
  const { targets, frees } = machine.plan(choice.request);
  expect([frees, targets.map(({ pid }) => pid).toSorted()]).toEqual([19, [first.pid, second.pid, job.pid]]);
  expect(targets.filter(({ caution }) => caution)).toEqual([]);
  expect(notesOnTarget(targets[0]).join(' ')).toContain('It only inherited them');
  const result = { attempts: targets.map((target) => ({ ...target, success: true })) };
  expect([releasedIn(result), autoReleasable(result)]).toEqual([[], []]);

  const spared = machine.usage({ safety: { protect: ['sleep'] } }).suspected_leaks[0].remedies[0];
  expect(spared).toMatchObject({
    available: false,
    reason: expect.stringMatching(
      /^sleep \(PID \d+\) holds 20 of its terminals too, and Honk cannot free its terminals: .*safety.protect/,
    ),
  });
});

function tabWithLeak() {
  const machine = new Machine();
  const shell = Object.assign(machine.session(machine.run('tab-server'), 'zsh'), { access: reachable() });
  const ptys = machine.leak(shell, 20);
  const offer = () => machine.usage().suspected_leaks[0].remedies[0];
  function start(command, details) {
    const job = machine.run(command, { parentPid: shell.pid, access: reachable(), ...details });
    for (const pty of ptys) machine.hold(job, pty, 'master');
    return job;
  }
  return { machine, shell, ptys, offer, start };
}

test('a PTY that is newer than a shell’s own terminal is the shell’s own', () => {
  const { machine, shell, ptys, offer } = tabWithLeak();
  expect(offer().only_inherited).toBe(true);
  for (const pty of ptys) pty.node.stamp++;
  const { ledger } = machine.assess();
  expect(ledger.leaksHeldBy(shell).filter((pty) => hasOnlyInherited(ledger, shell, pty))).toEqual([]);
  expect(offer().only_inherited).toBeUndefined();
});

test('the next step of a loop need not be named, and a stopped job is named as what is in the way', () => {
  const { machine, shell, offer, start } = tabWithLeak();
  const step = start('sleep 2', { ageSecs: 1 });
  expect(offer().targets).toMatchObject([{ pid: shell.pid }, { pid: step.pid }]);
  expect(machine.plan({ remedy: 'release', ...named(shell) }).targets).toHaveLength(1);
  step.ageSecs = 60;
  expect(machine.plan({ remedy: 'release', ...named(shell) }).targets).toEqual([]);

  const { pid } = start('vim', { state: 'stopped', ageSecs: 1, access: {} });
  const reason = `vim (PID ${pid}) holds 20 of its terminals too, and Honk cannot free its terminals: it is stopped, and has to be continued first`;
  expect(offer()).toEqual({ kind: 'release', available: false, frees: 0, reason });
});

test('after a failure Clean all goes on to the next remedy, and a plan by name gives the cause', () => {
  const { machine, agent, ptys, plan } = leaker();
  for (const pty of ptys) pty.left = { cause: 'failed', route: 'debugger', error: 'gdb has crashed' };
  expect(machine.plan({ remedy: 'clean all' }).targets).toMatchObject([{ signal: 'SIGTERM' }]);
  expect(machine.usage().suspected_leaks[0].remedies[0].reason).toContain(
    `has just failed (gdb has crashed); \`honk watchdog pty release --pid ${agent.pid} --route debugger\` tries again`,
  );
  expect(notesOnTarget(plan(named(agent)).targets[0])[0]).toBe(
    'It may well free none: the debugger has just failed (gdb has crashed).',
  );
});
