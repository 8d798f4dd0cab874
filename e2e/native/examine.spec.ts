import { writeFileSync } from 'node:fs';
import { TELLING_VARIABLES } from '../../src-main/core/processes/observation.ts';
import { examinationSchema, toEvidence } from '../../src-main/core/processes/probes/helper-evidence.ts';
import { LsofProbe } from '../../src-main/core/processes/probes/lsof.ts';
import { isLinux, readJsonLines } from '../support/scene.ts';
import { expect, test } from '../support/test.ts';
import { HELPER, standIn } from './stand-in.ts';

const subject = (pid, descriptors = []) => ({ pid, startId: '5', descriptors });
const kinds = ({ openFiles }) => openFiles.map(({ fd, kind }) => `${fd} ${kind}`);
const giveFiles = (scene, pid, ...lines) => writeFileSync(`${scene.home}/files-${pid}`, lines.join('\n'));
const giveEnvironment = (scene, pid, ...entries) =>
  writeFileSync(
    `${scene.home}/arguments-${pid}`,
    ['\x01\0\0\0/bin/node', '', 'node', ...entries, ''].join('\0'),
  );

async function examine(scene, ...subjects) {
  const line = await scene.spawn(HELPER, ['examine', ...subjects.map(({ pid }) => String(pid))]).nextLine();
  const found = toEvidence(examinationSchema.parse(JSON.parse(line).data), subjects);
  return { line, evidence: subjects.map((each) => found.get(each)) };
}

test('each descriptor has its kind, and other processes are left alone', async ({ scene }) => {
  (await standIn(scene)).apps('901 5 None 0 agent', '902 5 None 0 other');
  const files = [
    'null',
    'revoked',
    'regular',
    'socket',
    'fifo',
    'other',
    'master',
    'slave',
    'master',
    'pipe',
  ];
  giveFiles(scene, 901, ...files.map((kind, fd) => `${fd} ${kind} 7 8`));
  const observed = [
    { fd: 6, pty: '7', end: 'master' },
    { fd: 7, pty: '7', end: 'slave' },
  ];
  const [evidence] = (await examine(scene, subject(901, observed))).evidence;
  expect(kinds(evidence)).toEqual([
    '0 null device',
    '2 file',
    '3 socket',
    '4 pipe',
    '5 other',
    '8 other',
    '9 pipe',
  ]);
  expect(evidence).toMatchObject({ cpuTime: 1, hasTerminal: false, isBeingDebugged: false });
  expect(readJsonLines(`${scene.home}/asked`)).toEqual([]);
});

test('a pipe is its own until another process is seen to hold an end', async ({ scene }) => {
  (await standIn(scene)).apps('901 5 None 0 a', '902 5 None 0 private', '903 5 None 0 b', '904 5 None 0 c');
  giveFiles(scene, 901, '3 pipe 1 2', '4 pipe 2 1', '5 pipe 3 4', '6 pipe 4 3');
  giveFiles(scene, 903, '3 pipe 4 3');
  const [evidence] = (await examine(scene, subject(901))).evidence;
  expect(kinds(evidence)).toEqual(['3 own pipe', '4 own pipe', '5 pipe', '6 pipe']);

  giveFiles(scene, 903, '3 pipe 4 3', '4 pipe 1 2');
  writeFileSync(`${scene.home}/asked`, '');
  const [shared] = (await examine(scene, subject(901))).evidence;
  expect(kinds(shared)).toEqual(['3 pipe', '4 pipe', '5 pipe', '6 pipe']);
  expect(readJsonLines(`${scene.home}/asked`)).toEqual([902, 903]);
});

test('the telling variables are printed, and no other', async ({ scene }) => {
  (await standIn(scene)).apps('901 5 None 0 a', '902 5 None 0 b', '903 5 None 0 restricted');
  const telling = TELLING_VARIABLES.map((name) => [name, `/my café/${name}`]);
  giveEnvironment(scene, 901, 'KEY=secret', 'TMUX_PANE=secret', ...telling.map((entry) => entry.join('=')));
  giveEnvironment(scene, 902, 'KEY=secret');
  giveEnvironment(scene, 903);
  const { line, evidence } = await examine(scene, subject(901), subject(902), subject(903));
  expect(evidence.map(({ environment }) => environment)).toEqual([Object.fromEntries(telling), {}, null]);
  expect(JSON.parse(line)).toMatchObject({ v: 1, type: 'examine', data: { variables: TELLING_VARIABLES } });
  expect(line).not.toContain('secret');
});

test('what cannot be read is null, and what has gone or changed hands is left out', async ({ scene }) => {
  const mac = await standIn(scene);
  mac.apps('901 5 Console 0 private', '902 5 Traced 0 a', '903 6 None 0 newcomer', '904 5 Zombie 0 b');
  giveFiles(scene, 902, '0 null 0 0', '1 unreadable 0 0');
  const { evidence } = await examine(scene, ...[901, 902, 903, 904, 905].map((pid) => subject(pid)));
  expect(evidence).toMatchObject([
    { openFiles: null, environment: null, cpuTime: null, hasTerminal: true },
    { openFiles: null, isBeingDebugged: true },
    undefined,
    undefined,
    undefined,
  ]);
});

test('on a Mac, the helper and lsof give the same evidence', async ({ scene }) => {
  test.skip(isLinux, 'needs a Mac');
  const script = 'console.log("ready"); setInterval(() => {}, 1e6)';
  const child = scene.spawn(process.execPath, ['-e', script], { TMUX: '/tmp/a b,1,0' });
  await child.nextLine();
  const { processes } = await new LsofProbe().observe();
  const observed = processes.find(({ pid }) => pid === child.pid);

  const [viaHelper] = (await examine(scene, observed)).evidence;
  const viaLsof = (await new LsofProbe().examine([observed])).get(observed);
  expect(viaHelper.environment.TMUX).toBe('/tmp/a b,1,0');
  expect(viaHelper.openFiles.map(({ kind }) => kind)).toContain('own pipe');
  expect(viaLsof).toEqual({ ...viaHelper, cpuTime: expect.any(Number) });
});
