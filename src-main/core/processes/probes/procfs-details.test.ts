import { once } from 'node:events';
import { createServer } from 'node:net';
import { expect } from 'vitest';
import { isLinux } from '../../../../e2e/support/scene.ts';
import { liveTest } from '../../../testing/live.ts';
import { ProcfsProbe } from './procfs.ts';

const test = liveTest.runIf(isLinux);

async function detailOf(kind, pid, probe = new ProcfsProbe()) {
  const { processes } = await probe.observe('full');
  const subject = processes.find((each) => each.pid === pid);
  return (await probe.details[kind]([subject])).get(subject);
}

/** Its child is on two pipes or sockets. At each line of input it lets go of one, the child's stdin first. */
async function startParent(scene, pair, isPrivate = false) {
  const script = `
import ctypes, os, socket, subprocess, sys
pair = os.pipe if '${pair}' == 'pipe' else lambda: [end.detach() for end in socket.socketpair()]
(child_in, feed), (drain, child_out) = pair(), pair()
child = subprocess.Popen(['sleep', '600'], stdin=child_in, stdout=child_out)
os.close(child_in), os.close(child_out)
ctypes.CDLL(None).prctl(4, ${isPrivate ? 0 : 1}) # PR_SET_DUMPABLE, without which its descriptors cannot be read.
print(child.pid, flush=True)
for end in feed, drain:
    sys.stdin.readline(), os.close(end), print(flush=True)
sys.stdin.read()`;
  const parent = scene.spawn('python3', ['-c', script]);
  const child = Number(await parent.nextLine());
  await scene.adopt(child);
  const letGo = () => {
    parent.stdin.write('\n');
    return parent.nextLine();
  };
  return { pid: parent.pid, child, letGo };
}

for (const pair of ['pipe', 'socket']) {
  test(`the far end of a ${pair} is named while it is held, and deserted only once it has closed`, async ({
    scene,
  }) => {
    const probe = new ProcfsProbe();
    const { pid, child, letGo } = await startParent(scene, pair);
    expect(await detailOf('streams', child, probe)).toEqual({
      stdin: 'other',
      stdout: 'other',
      feeders: [pid],
    });
    await letGo();
    expect(await detailOf('streams', child, probe)).toEqual({
      stdin: 'deserted',
      stdout: 'other',
      feeders: [],
    });
    await letGo();
    expect(await detailOf('streams', child, probe)).toEqual({
      stdin: 'deserted',
      stdout: 'deserted',
      feeders: [],
    });
  });

  test(`a ${pair} whose holder cannot be read is not deserted`, async ({ scene }) => {
    const { child } = await startParent(scene, pair, true);
    expect(await detailOf('streams', child)).toMatchObject({ stdin: 'other', stdout: 'other' });
  });
}

test('of an environment only the marks are kept', async ({ scene }) => {
  const env = {
    CLAUDE_PID: '42',
    CLAUDE_CODE_MESSAGING_TOKEN: 's3cret',
    NOTE: 'a\nGEMINI_CLI=1',
    NOT_TMUX: 'x',
  };
  const child = scene.spawn('sh', ['-c', 'echo; read line'], env);
  await child.nextLine();
  expect(await detailOf('marks', child.pid)).toEqual({ CLAUDE_PID: '42' });
});

test('ports, connections and memory are those of the process', async ({ scene }) => {
  const script = `const net = require('net');
    globalThis.ballast = Buffer.alloc(100 * 2 ** 20, 1);
    const server = net.createServer(() => console.log(server.address().port));
    server.listen(0, '127.0.0.1', () => net.connect(server.address().port, '127.0.0.1'));`;
  const child = scene.spawn(process.execPath, ['-e', script]);
  const port = Number(await child.nextLine());
  const { connections, ...rest } = await detailOf('sockets', child.pid);
  expect([rest, connections.length, connections.includes(port)]).toEqual([
    { ports: [port], usesDisplay: false },
    2,
    true,
  ]);
  expect((await new ProcfsProbe().details.listeningPorts()).has(port)).toBe(true);
  expect(Math.floor((await detailOf('memory', child.pid)) / (100 * 2 ** 20))).toBe(1);
});

test('a client of a Wayland socket uses a display, and a client of another socket does not', async ({
  scene,
}) => {
  const usesDisplay = async (name) => {
    const server = createServer((socket) => socket.resume()).listen(`${scene.home}/${name}`);
    scene.onClose(() => server.close());
    const client = scene.spawn(process.execPath, ['-e', `require('net').connect('${name}').resume()`]);
    await once(server, 'connection');
    expect((await detailOf('sockets', process.pid)).hasLocalClient).toBe(true);
    const { usesDisplay: isClient, hasLocalClient } = await detailOf('sockets', client.pid);
    expect(hasLocalClient).toBeUndefined();
    return isClient;
  };
  expect([await usesDisplay('wayland-1'), await usesDisplay('database')]).toEqual([true, false]);
});

test('nothing is read of a process that has gone, or whose PID another has now', async ({ scene }) => {
  const probe = new ProcfsProbe();
  const child = scene.spawn('sleep', ['600']);
  const subject = (await probe.observe('full')).processes.find(({ pid }) => pid === child.pid);
  for (const kind of ['marks', 'memory', 'sockets', 'streams']) {
    expect((await probe.details[kind]([{ ...subject, startId: 'earlier' }])).size, kind).toBe(0);
  }
  child.kill();
  await child.exited;
  expect([(await probe.details.marks([subject])).size, (await probe.details.memory([subject])).size]).toEqual(
    [0, 0],
  );
});
