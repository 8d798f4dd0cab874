import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { expect, onTestFinished, vi } from 'vitest';
import { until } from '../../../../e2e/support/until.ts';
import { logTo } from '../../../system/log.ts';
import { liveTest } from '../../../testing/live.ts';
import { Session } from './session.ts';

function start({ home }, script, idleAfterSecs = 60, program = undefined) {
  const env = { HOME: home, PATH: process.env.PATH };
  const session = new Session({ command: ['sh', '-c', script], folder: home, env }, idleAfterSecs, program);
  const ended = once(session, 'exit').then(([ending]) => ending);
  onTestFinished(async () => {
    session.signal('SIGKILL');
    await ended;
  });
  return { session, ended };
}

const client = (send = () => {}, end = () => {}) => ({ client: 'a test', send, end, isStale: () => false });

liveTest('an agent that goes on blinking is idle, and runs again when it writes', async ({ scene }) => {
  const blink = `while :; do printf '\\r*'; sleep 0.03; printf '\\r '; sleep 0.03; done`;
  const { session } = start(scene, `(${blink}) & read line; kill $!; echo working; read line`, 0.4);
  await once(session, 'activity');
  expect(session.status).toBe('idle');

  session.write(Buffer.from('\r'));
  await once(session, 'activity');
  expect(session.status).toBe('running');
});

liveTest('a bell asks for a person until one types', async ({ scene }) => {
  const { session } = start(scene, `printf '\\a\\033[6n'; echo more; read line; read line`);
  await once(session, 'attention');

  session.attach(client(), { rows: 30, cols: 90 });
  session.write(Buffer.from('\x1b[I'));
  await until(() => session.screen.capture().text.includes('[I'));
  expect(session.attention).toBe('needs_you');

  session.write(Buffer.from('y'));
  expect(session.attention).toBeNull();
});

liveTest.runIf(process.platform === 'linux').for([
  ['alone', ''],
  ['leaving a process on its terminal', `trap '' HUP; cat <&1 >/dev/null 2>&1 &`],
])(
  'what an agent writes as it exits %s is kept, though the host was busy',
  async ([, prelude], { scene }) => {
    // More than one read, and less than the kernel holds. Reads end inside a character.
    const text = `${'界'.repeat(3000)}end`;
    const { ended } = start(scene, `${prelude} printf ${text}; : >written; exit 3`);
    const pause = (ms) => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, ms);
    while (!existsSync(`${scene.home}/written`)) pause(5);
    pause(20);
    expect(await ended).toMatchObject({ status: 'failed', exitCode: 3, screen: { text } });
  },
);

liveTest('a client and listeners that throw are logged, and stop nothing', async ({ scene }) => {
  const log = vi.fn();
  logTo(log);
  const fail = () => {
    throw new Error('broken');
  };
  const { session, ended } = start(scene, `printf 'last\\a'`);
  session.attach(client(fail, fail), { rows: 24, cols: 80 });
  session.prependListener('exit', fail);
  session.on('attention', async () => fail());
  expect(await ended).toMatchObject({ status: 'completed', screen: { text: 'last' } });
  expect(await session.exitsWithin(0)).toBe(true);
  expect(log).toHaveBeenCalledTimes(4);
});

liveTest(
  'watchers see all, outlast a takeover, and are told the size that the typist chose',
  async ({ scene }) => {
    const { session, ended } = start(scene, 'read line; echo "got $line"');
    const [first, second] = [client(vi.fn(), vi.fn()), client(vi.fn(), vi.fn())];
    const watcher = { ...client(vi.fn(), vi.fn()), resized: vi.fn() };
    const typists = [];
    session.on('typist', () => typists.push(session.typist));
    session.watch(watcher);
    expect(session.typist).toBeNull();

    session.attach(first, { rows: 30, cols: 90 });
    session.attach(second, { rows: 30, cols: 90 });
    session.detach(first);
    session.write(Buffer.from('it\r'));
    await ended;
    expect(typists).toEqual([first, second, null]);
    expect(first.end.mock.calls).toEqual([[{ reason: 'taken_over' }]]);
    expect(watcher.resized.mock.calls).toEqual([[{ rows: 30, cols: 90 }]]);
    expect(watcher.send.mock.calls.join('')).toContain('got it');
    expect(watcher.end.mock.calls).toEqual([[{ reason: 'exited', status: 'completed' }]]);
  },
);

liveTest('a shell is in a turn for as long as a command has its terminal', async ({ scene }) => {
  const shell = { kind: 'shell', hasPrompt: false, startedAt: () => 0 };
  const { session, ended } = start(scene, 'PS1=ready exec sh -i', 60, shell);
  await until(() => session.screen.capture().text.includes('ready'));
  expect(session.isInTurn).toBe(false);

  session.write(Buffer.from('cat\r'));
  await until(() => session.isInTurn);
  session.write(Buffer.from('\x04'));
  await until(() => !session.isInTurn);
  session.write(Buffer.from('exit\r'));
  await ended;
  expect(session.isInTurn).toBe(false);
});

liveTest('an agent that goes still at a menu, before its first turn, needs a person', async ({ scene }) => {
  const { session } = start(scene, `printf 'Trust it?\\n> 1. Yes\\n  2. No\\n'; read line`, 0.2);
  await once(session, 'attention');
  expect(session.attention).toBe('needs_you');
});

liveTest('an Enter that an idle agent ignores leaves no turn open', async ({ scene }) => {
  const { session } = start(scene, 'stty -echo; echo ready; exec cat >/dev/null', 0.2);
  await until(() => session.status === 'idle' && session.screen.capture().text === 'ready');
  session.write(Buffer.from('\r'));
  expect(session.isInTurn).toBe(true);
  await once(session, 'turn');
  expect(session.isInTurn).toBe(false);
});
