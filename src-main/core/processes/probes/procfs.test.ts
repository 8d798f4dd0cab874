import { text } from 'node:stream/consumers';
import { describe, expect, test } from 'vitest';
import { HONK, isSandboxed } from '../../../../e2e/support/scene.ts';
import { sandboxed } from '../../../../scripts/lib/sandbox.ts';
import { readUsage } from '../../../features/terminals/findings/usage.ts';
import { liveTest } from '../../../testing/live.ts';
import { createScanner } from '../scanner.ts';
import { deviceNumber, parseCommandLine, parseMountInfo, parseStat, slaveIndex } from './procfs-formats.ts';
import { readText, unlessUnreadable } from './procfs-read.ts';

const stat = (name, state, threads = 1) =>
  `42 (${name}) ${state} 7 42 42 34819 42 4194368 0 0 0 0 30 12 0 0 20 0 ${threads} 0 9000 0 0 0 0 0 0 0 0 0 0 1 0\n`;

test('a process name cannot forge the fields after it', () => {
  expect(parseStat(stat('a) Z 1 (\n', 'S'))).toMatchObject({
    state: 'sleeping',
    parentPid: 7,
    terminalIndex: 3,
    forkedWithoutExec: true,
    ignoresHangup: true,
    cpuTicks: 42,
    startTicks: 9000,
  });
  expect(parseStat('42 (cut) S 7')).toBeNull();
});

test('a process is no zombie while it has other threads', () => {
  expect(
    [stat('a', 'Z'), stat('a', 'Z', 2), stat('a', 't'), stat('a', 'D')].map((text) => parseStat(text).state),
  ).toEqual(['zombie', 'running', 'stopped', 'running']);
});

test('indexes above 255 survive the device number', () => {
  expect([0, 255, 256, 4095].map((index) => slaveIndex(deviceNumber(136, index)))).toEqual([
    0, 255, 256, 4095,
  ]);
  expect(slaveIndex(deviceNumber(4, 1))).toBeNull();
});

test('titles are unpadded, and joined arguments split', () => {
  expect(parseCommandLine('claude\0\0\0', '/bin/node')).toEqual(['claude']);
  expect(parseCommandLine('/a b/app --type=gpu\0', '/a b/app')).toEqual(['/a b/app', '--type=gpu']);
});

test('mount points are unescaped', () => {
  const line = '31 25 0:300 / /my\\040root/pts rw shared:3 - devpts devpts rw,mode=620,max=64\n';
  expect(parseMountInfo(line)).toEqual([
    {
      id: 31,
      device: deviceNumber(0, 300),
      point: '/my root/pts',
      type: 'devpts',
      max: 64,
      hasOpenPtmx: false,
    },
  ]);
});

test('only a vanished or private file may be passed over', () => {
  const failing = (code) => () =>
    unlessUnreadable(() => {
      throw Object.assign(new Error(code), { code });
    });
  expect(failing('ESRCH')()).toBeNull();
  expect(failing('EMFILE')).toThrow('EMFILE');
});

describe.runIf(isSandboxed)('on real processes', () => {
  const scan = async () => readUsage(await createScanner());

  liveTest('every state is recognised', async ({ scene }) => {
    await scene.holder('server', { masters: 3, slavesOnly: 2 });
    await scene.holder('xterm', { shells: 2, jobs: 1 });
    const dying = await scene.holder('filer', { selfHoldingShells: 4 });
    dying.kill('SIGKILL');
    await dying.exited;
    scene.ageTerminals();
    expect(await scan()).toMatchObject({
      total_ptys: 12,
      pool: { used: 12, max: 511 },
      states: { leaked: 5, idle: 2, active: 1, orphaned: 4 },
    });
  });

  liveTest('a pool of its own that is larger than the machine’s lacks the reserve', async ({ scene }) => {
    const [max, reserve] = ['max', 'reserve'].map((name) => Number(readText(`/proc/sys/kernel/pty/${name}`)));
    const inside = scene.spawn(...sandboxed([process.execPath, HONK, 'watchdog', 'pty', 'show'], max));
    expect(await text(inside.stdout)).toContain(`Only ${max - reserve - 1} can be used here`);
  });

  liveTest('a leak in another pool is found, and not confused with ours', async ({ scene }) => {
    await scene.holder('xterm', { jobs: 2 });
    const outside = await scene.holder('gemini', {});
    const inside = scene.spawn(...sandboxed(outside.spawnargs), { HOLD: '{"masters": 7, "jobs": 1}' });
    await inside.nextLine();
    expect(await scan()).toMatchObject({
      total_ptys: 2,
      states: { active: 2, leaked: 0 },
      suspected_leaks: [{ name: 'gemini', leaked_count: 7, pty_count: 8, frees: 8 }],
    });
  });
});
