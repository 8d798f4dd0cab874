import { readFileSync, statSync, writeFileSync } from 'node:fs';
import { execa } from 'execa';
import { expect, vi } from 'vitest';
import { ROOT } from '../../../../../e2e/support/scene.ts';
import { liveTest as test } from '../../../../testing/live.ts';
import { debuggerProgram } from './program.ts';

const FDS = [10, 11, 12, 13, 14, 15, 16, 17, 18];
/** Its first argument is a descriptor, and its others do not matter. */
const blockedIn = (stub, fd) => [stub, [fd, 0, 0, 0]];

/** Runs the scripts that a Mac gets, with stand-ins for the helper and for lldb. */
async function releaseOnMac(scene, changes) {
  const terminals = FDS.map((fd) => ({ fd, index: fd, master: true, access: 2, nonblocking: false }));
  const data = { start_secs: 5, watched: [12], terminals, terminals_in_use: [13], ...changes };
  const helper = `${scene.home}/helper`;
  writeFileSync(helper, `#!/bin/sh\necho '${JSON.stringify({ data })}'`, { mode: 0o755 });
  const node = { node: helper, stamp: statSync(helper).ctimeMs };
  const ptys = FDS.map((fd) => ({
    id: `${fd}`,
    index: fd,
    ...node,
    is_inherited: false,
    descriptors: [{ fd, end: 'master' }],
  }));
  const stand_in = {
    stubs: [blockedIn('__read_nocancel', 14), blockedIn('kevent', 11)],
    output_once_opened: { 15: 7, 16: 0, 17: 0 },
  };

  vi.stubEnv('HONK_HELPER', helper);
  const platform = vi.spyOn(process, 'platform', 'get').mockReturnValue('darwin');
  const { order } = debuggerProgram({ file: '/usr/bin/lldb' }, [{ pid: 1, start_id: '5', ptys, stand_in }]);
  platform.mockRestore();
  const { lldb_on_linux: _needsLldb, ...scripts } = order.scripts;
  scripts.tool = readFileSync(`${ROOT}/e2e/fixtures/lldb_stand_in.py`, 'utf8');

  const start = 'import json, sys; order = json.load(sys.stdin); exec(order["boot"]); boot(order)';
  const { stdio } = await execa('python3', ['-c', start], {
    input: JSON.stringify({ ...order, scripts }),
    stdio: ['pipe', 'pipe', 'inherit', 'pipe'],
  });
  return { moves: stdio[1], report: JSON.parse(stdio[3]) };
}

test('on a Mac, masters whose slave was never opened are taken, and kept apart from those that were used', async ({
  scene,
}) => {
  const { moves, report } = await releaseOnMac(scene);
  expect(report.left).toEqual({
    10: 'kept',
    12: 'watched',
    13: 'changed',
    14: 'watched',
    15: 'unread',
    16: 'kept',
  });
  expect([moves, report.taken]).toEqual(['[(10, 11), (16, 17), (10, 18)]', ['11', '17', '18']]);
});

test.for([
  [{ watched: undefined }, 'what it watches could not be read'],
  [{ start_secs: 6 }, 'another process has its PID'],
])('and nothing is taken when the helper says %j', async ([changes, error], { scene }) => {
  expect(await releaseOnMac(scene, changes)).toMatchObject({
    moves: '',
    report: { taken: [], error: expect.stringContaining(error) },
  });
});
