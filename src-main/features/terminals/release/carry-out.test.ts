import { readFileSync, writeFileSync } from 'node:fs';
import { describe, expect, vi } from 'vitest';
import { startLeaker } from '../../../../e2e/support/leaker.ts';
import { wrap } from '../../../../e2e/support/release.ts';
import { canDebug, isLinux } from '../../../../e2e/support/scene.ts';
import { createScanner } from '../../../core/processes/scanner.ts';
import { execute } from '../../../core/remedies/executor.ts';
import { makePlan } from '../../../core/remedies/plan.ts';
import { beforeScan, liveTest as test } from '../../../testing/live.ts';
import { assess } from '../assessment/closer-look.ts';
import { assessToAct } from '../assessment/second-look.ts';
import { release } from './release.ts';

async function releaseAll(scanner, routes, acting = scanner) {
  const plan = makePlan(await assessToAct(scanner, undefined, true), release, { mode: 'clean', routes });
  return (await execute(acting, { remedy: release, request: plan, route: 'test' })).result;
}

describe.runIf(canDebug)('on real processes', () => {
  test('a PTY that is reopened between the two looks stays, though its number and index are the same', async ({
    scene,
  }) => {
    const agent = await scene.holder('gemini', { masters: 8 });
    const scanner = await createScanner();
    const acting = beforeScan(scanner, 2, async () => {
      await agent.more({ closeMasters: 2 });
      await agent.more({ masters: 3 });
    });
    expect(await releaseAll(scanner, undefined, acting)).toMatchObject({
      freed_ptys: 5,
      attempts: [{ left: [{ count: 3, reason: expect.stringContaining('a whole second') }, { count: 1 }] }],
    });
  });

  test('a debugger that does not get as far as its script is reported in its own words', async ({
    scene,
  }) => {
    writeFileSync(`${scene.home}/gdb`, '#!/bin/sh\necho "Python scripting is not supported" >&2', {
      mode: 0o755,
    });
    vi.stubEnv('HONK_DEBUGGER', `${scene.home}/gdb`);
    await scene.holder('gemini', { masters: 8 });
    expect(await releaseAll(await createScanner())).toMatchObject({
      freed_ptys: 0,
      attempts: [{ success: false, summary: expect.stringContaining('Python scripting is not supported') }],
    });
  });
});

test.runIf(canDebug)('what the leaker opens again at once still counts as freed', async ({ scene }) => {
  const agent = await scene.holder('gemini', { masters: 8 });
  const scanner = await createScanner();
  const request = makePlan(await assess(await scanner.scan()), release, { mode: 'clean' });
  // The first two scans are the two looks, and the third measures.
  const acting = beforeScan(scanner, 3, () => agent.more({ masters: 3 }));
  const { result } = await execute(acting, { remedy: release, request, route: 'test' });
  expect(result).toMatchObject({
    freed_ptys: 7,
    attempts: [{ summary: 'had 7 terminals freed, and carries on' }],
  });
});

test.runIf(isLinux)('the inspector leaves the process no PTY at all', async ({ scene }) => {
  const agent = await scene.holder('gemini', { masters: 8 }, [], { NODE_OPTIONS: '--inspect-port=0' });
  expect(await releaseAll(await createScanner(), ['inspector'])).toMatchObject({
    freed_ptys: 8,
    attempts: [{ left: [] }],
  });
  expect(await agent.more({ closeMasters: 8 })).toEqual({ children: [] });
});

test.runIf(canDebug).for([
  [0, 'ptrace: Operation not permitted', 'kept its terminals: ptrace: Operation not permitted'],
  [0, undefined, 'had no terminal that was safe to free'],
  [2, 'it has exited', 'had 2 terminals freed, and then Honk stopped: it has exited'],
])(
  'a report of %i taken and the error %s is put into words, and believed only as far as a scan shows',
  async ([count, error, summary], { scene }) => {
    const agent = await scene.holder('gemini', { masters: 8 });
    const scanner = await createScanner();
    const { ledger } = await assess(await scanner.scan());
    const taken = ledger
      .leaksHeldBy(ledger.tree.get(agent.pid))
      .slice(0, count)
      .map(({ id }) => id);
    const script = `#!/bin/sh\necho '${JSON.stringify({ taken, left: {}, error })}' >&3`;
    writeFileSync(`${scene.home}/gdb`, script, { mode: 0o755 });
    vi.stubEnv('HONK_DEBUGGER', `${scene.home}/gdb`);
    expect(await releaseAll(scanner)).toMatchObject({
      freed_ptys: 0,
      attempts: [{ summary, left: [{ count: 8 - count, reason: 'Honk stopped before it reached them' }] }],
    });
  },
);

test.runIf(canDebug)(
  'of those that share a leak the owner goes last, and each one’s kept PTY stays on record',
  async ({ scene }) => {
    const owner = await startLeaker(scene, 'Python', 10);
    const sharer = await owner.ask('share', owner.fds.slice(5));
    await scene.adopt(sharer);
    const log = `${scene.home}/order`;
    vi.stubEnv('HONK_DEBUGGER', wrap(scene, 'gdb', `grep -o '"pid":[0-9]*' /dev/fd/4 >> '${log}'`));

    const scanner = await createScanner();
    const request = { remedy: 'release', mode: 'named', targets: [{ pid: owner.pid }, { pid: sharer }] };
    const { result } = await execute(scanner, { remedy: release, request, route: 'test' });
    expect(readFileSync(log, 'utf8').match(/\d+/g).map(Number)).toEqual([sharer, owner.pid]);
    const { ledger } = await assess(await scanner.scan());
    expect([result.freed_ptys, ledger.ptys.filter(({ isKept }) => isKept).length]).toEqual([8, 2]);
  },
);
