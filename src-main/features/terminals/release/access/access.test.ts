import { describe, expect, test, vi } from 'vitest';
import { canDebug } from '../../../../../e2e/support/scene.ts';
import { until } from '../../../../../e2e/support/until.ts';
import { liveTest } from '../../../../testing/live.ts';
import { readAccess } from './access.ts';
import { findDebugger, whyNotAttachable, whyStateForbids } from './linux-debugger.ts';
import { linuxAccess } from './linux.ts';

const OPEN = {
  findDebugger: async () => ({ file: 'gdb', asksForPassword: false }),
  whyNotAttachable: async () => null,
  readWatched: async () => new Set([7]),
  catchesSigusr1: async () => true,
  sharesNetworkAndFiles: () => true,
  nodeOptionsOf: () => [],
  listenersOf: async () => [],
  isPortTaken: async (port) => port === 9333,
};

function reach({ probe, subject, program = { isPlainNode: true }, evidence, wantsInspector = true } = {}) {
  const gemini = { pid: 1, uid: process.geteuid(), state: 'sleeping', argv: ['node', 'gemini'], ...subject };
  return readAccess({ ...OPEN, ...probe }, { subject: gemini, program, evidence, wantsInspector });
}
const startedWith = (...flags) => ({ subject: { argv: ['node', ...flags, 'gemini'] } });

test('with nothing in the way, both routes are open', async () => {
  expect(await reach()).toMatchObject({
    obstacles: { debugger: null, inspector: null },
    watched: new Set([7]),
  });
  expect((await reach(startedWith('--inspect-port=127.0.0.1:0'))).obstacles.inspector).toBeNull();
});

test('unless it is wanted, the inspector is looked at only where no debugger can serve', async () => {
  const isOpen = async (probe) =>
    (await reach({ probe, wantsInspector: false })).obstacles.inspector === null;
  expect([await isOpen({}), await isOpen({ whyNotAttachable: async () => 'it is hardened' })]).toEqual([
    false,
    true,
  ]);
});

test.each([
  ['attached to it already', { evidence: { isBeingDebugged: true } }],
  ['it is stopped', { subject: { state: 'stopped' } }],
  ['which terminals it is watching', { probe: { readWatched: async () => null } }],
])('both are closed: %s', async (reason, changes) => {
  const closed = expect.stringContaining(reason);
  expect((await reach(changes)).obstacles).toEqual({ debugger: closed, inspector: closed });
});

test.each([
  ['plain Node', { program: { isPlainNode: false } }],
  ['another user', { subject: { uid: -1 } }],
  ['container', { probe: { sharesNetworkAndFiles: () => false } }],
  ['would kill it', { probe: { catchesSigusr1: async () => false } }],
  ['may be open already', { probe: { listenersOf: async () => [{ port: 4000 }] } }],
  ['cannot read', { probe: { listenersOf: () => Promise.reject(new Error('lsof failed')) } }],
  ['port 9229', { probe: { isPortTaken: async () => true } }],
  ['port 9333', startedWith('--inspect-port', '9333')],
  ['beyond loopback', startedWith('--inspect-port=0.0.0.0:9229')],
  ['beyond loopback', { probe: { nodeOptionsOf: () => ['--inspect-port', '[::]:9229'] } }],
  ['might not find', startedWith('--inspect-publish-uid=stderr')],
])('the inspector alone is closed: %s', async (reason, changes) => {
  expect((await reach(changes)).obstacles).toEqual({
    debugger: null,
    inspector: expect.stringContaining(reason),
  });
});

test('a seccomp filter is in the way only if Honk does not live under the same', () => {
  const filters = (count) => `State:\tS (sleeping)\nSeccomp:\t${count && 2}\nSeccomp_filters:\t${count}\n`;
  const pairs = [
    [0, 0],
    [0, 1],
    [1, 1],
    [1, 0],
    [2, 1],
  ];
  expect(pairs.filter(([its, ours]) => whyStateForbids(filters(its), filters(ours)))).toEqual([
    [1, 0],
    [2, 1],
  ]);
  expect(whyStateForbids('State:\tZ (zombie)\n', '')).toMatch(/main thread/);
  expect(whyStateForbids('SigIgn:\t0000000000000010\n', '')).toMatch(/SIGTRAP/);
});

const WATCHER = `
import os, select, signal, socket, threading
fds = [os.pipe()[0] for _ in range(5)]
watching = select.epoll()
watching.register(fds[0])
polling = select.poll()
polling.register(fds[1])
for call, arguments in [(polling.poll, []), (select.select, [[fds[2]], [], []]), (os.read, [fds[3], 1])]:
    threading.Thread(target=call, args=arguments).start()
server = socket.create_server(("127.0.0.1", 0))
signal.signal(signal.SIGUSR1, print)
print([server.getsockname()[1], *fds], flush=True)
signal.pause()`;

describe.runIf(canDebug)('on Linux', () => {
  liveTest('what a real process watches, catches and listens on is read', async ({ scene }) => {
    const { pid, nextLine } = scene.spawn('python3', ['-c', WATCHER], {
      NODE_OPTIONS: '--no-warnings "--inspect-port=0"',
    });
    const [port, ...fds] = JSON.parse(await nextLine());
    await until(async () => (await linuxAccess.readWatched(pid)).size >= 4);
    expect([...(await linuxAccess.readWatched(pid))].toSorted((a, b) => a - b)).toEqual(fds.slice(0, 4));
    expect(await linuxAccess.listenersOf(pid)).toEqual([{ port, isOnLoopback: true }]);
    expect(linuxAccess.nodeOptionsOf(pid)).toEqual(['--no-warnings', '--inspect-port=0']);
    expect([await linuxAccess.isPortTaken(port), await linuxAccess.catchesSigusr1(pid)]).toEqual([
      true,
      true,
    ]);
    expect(whyNotAttachable({ pid })).toBeNull();
  });

  liveTest('of a process that has gone, nothing is presumed', async ({ scene }) => {
    const { pid, exited } = scene.spawn('true', []);
    await exited;
    expect([await linuxAccess.readWatched(pid), await linuxAccess.catchesSigusr1(pid)]).toEqual([
      null,
      false,
    ]);
    expect([linuxAccess.sharesNetworkAndFiles(pid), whyNotAttachable({ pid })]).toEqual([
      false,
      expect.any(String),
    ]);
  });

  liveTest('a missing gdb is named, with what to install', ({ scene }) => {
    expect(findDebugger()).toMatchObject({ file: expect.stringContaining('gdb') });
    vi.stubEnv('PATH', scene.home);
    expect(findDebugger().obstacle).toContain('install the package gdb');
  });
});
