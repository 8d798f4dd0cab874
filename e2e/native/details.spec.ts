import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { connect } from 'node:net';
import { execa } from 'execa';
import { HelperDetails } from '../../src-main/core/processes/probes/helper-details.ts';
import { scanSchema, toObservedProcess } from '../../src-main/core/processes/probes/helper-scan.ts';
import { startAgent, treeOf } from '../support/agent.ts';
import { isLinux, readJsonLines } from '../support/scene.ts';
import { expect, test } from '../support/test.ts';
import { HELPER, standIn } from './stand-in.ts';

const subject = (pid) => ({ pid, startId: '5', descriptors: [] });
const give = (scene, file, ...lines) => writeFileSync(`${scene.home}/${file}`, lines.join('\n'));

/** The real helper with no fallback, so that its failure fails the test. */
function readerIn(scene) {
  const printed = [];
  const ask = async (command, args, schema) => {
    const { stdout } = await execa(HELPER, [command, ...args], {
      cwd: scene.home,
      env: scene.env,
      timeout: 10_000,
    });
    printed.push(stdout);
    const { data, ...envelope } = JSON.parse(stdout);
    expect(envelope).toEqual({ v: 1, type: command });
    return schema.parse(data);
  };
  const details = new HelperDetails(ask, null);
  const read = async (detail, subjects) => {
    const found = await details[detail](subjects);
    return subjects.map((each) => found.get(each));
  };
  return { ask, read, printed };
}

/** Scans real processes: through the stand-in on Linux, and through the kernel on a Mac. */
async function observe(scene, ...pids) {
  if (isLinux) (await standIn(scene)).apps(...pids.map((pid) => `${pid} 5 Real 0 real`));
  const reader = readerIn(scene);
  const { processes } = await reader.ask('scan', [], scanSchema);
  const rows = pids.map((pid) => processes.find((row) => row.pid === pid));
  return { ...reader, observed: rows.map((row) => toObservedProcess(row, Date.now())) };
}

test('a job has its agent’s marks, its session and its port, and the token stays behind', async ({
  scene,
}) => {
  const agent = await startAgent(scene);
  const { pids, port } = await agent.devServer();
  const { read, printed, observed } = await observe(scene, pids.at(-1), agent.pid);
  const [marks, unmarked] = await read('marks', observed);
  expect(marks).toEqual({
    CLAUDE_PID: String(agent.pid),
    CLAUDE_CODE_SESSION_ID: expect.any(String),
    CLAUDE_CODE_MESSAGING_SOCKET: `/tmp/claude/${agent.pid}.sock`,
    OLDPWD: scene.home,
  });
  expect(unmarked).toEqual({ OLDPWD: scene.home });
  expect(printed.join()).not.toContain('the-agents-token');

  const [job, leader] = observed;
  expect(leader.sessionId).toBe(agent.pid);
  expect([job.sessionId > 0, job.sessionId === agent.pid, job.cpuSecs > 0]).toEqual([true, false, true]);
  expect((await read('memory', [job]))[0]).toBeGreaterThan(0);
  expect(await read('streams', [job])).toEqual([{ stdin: 'other', stdout: 'other', feeders: [] }]);
  expect(await read('sockets', [job])).toEqual([{ ports: [port], connections: [], usesDisplay: false }]);

  const client = connect(port, '127.0.0.1');
  scene.onClose(() => client.destroy());
  client.write('GET / HTTP/1.1\r\nHost: shop\r\n\r\n');
  await once(client, 'data');
  expect(await read('sockets', [job])).toMatchObject([{ ports: [port], connections: [port] }]);
});

test('a tool server is fed by its agent, and deserted once that quits', async ({ scene }) => {
  const agent = await startAgent(scene);
  const { pids } = await agent.toolServer();
  const { read, observed } = await observe(scene, agent.pid, ...pids);
  const members = observed.slice(1);
  const all = (streams) => pids.map(() => streams);
  expect(await read('streams', members)).toEqual(
    all({ stdin: 'other', stdout: 'other', feeders: [agent.pid] }),
  );
  await agent.quit();
  expect(await read('streams', members)).toEqual(all({ stdin: 'deserted', stdout: 'deserted', feeders: [] }));
});

test('a pipe is deserted once its writer has gone', async ({ scene }) => {
  const writes = `sh -c 'echo $$; exec sleep 600'`;
  const reads = `sh -c 'read writer; echo $writer $$; exec sleep 600'`;
  const shell = scene.spawn('sh', ['-c', `${writes} | ${reads}`]);
  const [writer, reader] = (await shell.nextLine()).split(' ').map(Number);
  for (const pid of await treeOf(writer, reader)) await scene.adopt(pid);
  const { read, observed } = await observe(scene, reader, writer);
  expect(await read('streams', [observed[0]])).toEqual([
    { stdin: 'other', stdout: 'other', feeders: [writer] },
  ]);
  process.kill(writer, 'SIGKILL');
  await expect
    .poll(() => read('streams', [observed[0]]))
    .toEqual([{ stdin: 'deserted', stdout: 'other', feeders: [] }]);
});

test('of 1,500 processes, the private, the dead and the reused are left out', async ({ scene }) => {
  const mac = await standIn(scene);
  mac.apps('901 5 None 0 a', '902 5 None 0 private', '903 6 None 0 newcomer', '904 5 Zombie 0 b');
  const subjects = Array.from({ length: 1500 }, (_, index) => subject(901 + index));
  const { read } = readerIn(scene);
  for (const [detail, expected] of Object.entries({
    marks: {},
    memory: 5 * 2 ** 30,
    sockets: { ports: [], connections: [], usesDisplay: false },
    streams: { stdin: 'other', stdout: 'other', feeders: [] },
  })) {
    const [first, ...rest] = await read(detail, subjects);
    expect([first, new Set(rest)]).toEqual([expected, new Set([undefined])]);
  }
});

test('a withheld environment gives no marks, and a channel no connections', async ({ scene }) => {
  (await standIn(scene)).apps('901 5 None 0 restricted');
  give(scene, 'arguments-901', '\x01\0\0\0/bin/sh\0\0sh\0');
  give(scene, 'channels-901', '3 listening 0 0 0 80', '4 unreadable 0 0 0 0');
  const { read } = readerIn(scene);
  expect(await read('marks', [subject(901)])).toEqual([undefined]);
  expect(await read('sockets', [subject(901)])).toMatchObject([{ ports: [80], connections: null }]);
});

test('other processes are read once, and only for a stdin that is open', async ({ scene }) => {
  (await standIn(scene)).apps('901 5 None 0 a', '902 5 None 0 b', '903 5 None 0 c', '904 5 None 0 private');
  give(scene, 'channels-901', '0 unix 1 0 0 0', '1 pipe 2 3 0 0');
  const { read } = readerIn(scene);
  expect(await read('streams', [subject(901)])).toEqual([{ stdin: 'other', stdout: 'other', feeders: [] }]);
  expect(readJsonLines(`${scene.home}/asked`)).toEqual([901]);

  give(scene, 'channels-901', '0 unix 1 2 0 0');
  give(scene, 'channels-902', '0 pipe 3 4 0 0');
  give(scene, 'channels-903', '5 unix 2 1 0 0', '6 pipe 4 3 0 0');
  expect(await read('streams', [subject(901), subject(902)])).toMatchObject([
    { feeders: [903] },
    { feeders: [903] },
  ]);
  expect(readJsonLines(`${scene.home}/asked`).filter((pid) => pid === 903)).toHaveLength(1);
});

test('a revoked stream is seen, and those behind a dead mount wait together', async ({ scene }) => {
  const mac = await standIn(scene);
  const pids = Array.from({ length: 8 }, (_, index) => 901 + index);
  mac.apps(...pids.map((pid) => `${pid} 5 None 0 a`));
  give(scene, 'revoked-901', '0');
  for (const pid of pids.slice(1)) mac.deadMount(pid, 'descriptors');
  const streams = await readerIn(scene).read('streams', pids.map(subject));
  expect(streams.map(({ stdin, stdout }) => `${stdin} ${stdout}`)).toEqual([
    'revoked other',
    ...pids.slice(1).map(() => 'other other'),
  ]);
});
