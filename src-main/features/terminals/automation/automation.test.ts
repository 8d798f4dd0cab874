import { mkdirSync } from 'node:fs';
import { expect, vi } from 'vitest';
import { isAlive } from '../../../../e2e/support/scene.ts';
import { debuggerObstacle } from '../../../../scripts/lib/debuggers.ts';
import { createScanner } from '../../../core/processes/scanner.ts';
import { stateFile } from '../../../system/paths.ts';
import { liveTest as test } from '../../../testing/live.ts';
import { assess } from '../assessment/closer-look.ts';
import { describeUsage } from '../findings/usage.ts';
import { Automation } from './automation.ts';

/** A round is a scan and what follows it, two seconds after the last. It returns whether a remedy was applied. */
async function automate(supervisor = {}) {
  const scanner = await createScanner();
  const kills = [];
  const automation = new Automation(scanner, {
    mayActOn: () => true,
    onKill: (result) => kills.push(result),
    ...supervisor,
  });
  let now = Date.now();
  async function round(change = (sorted) => sorted) {
    const assessment = await assess(await scanner.scan());
    const usage = describeUsage(assessment);
    now += 2000;
    const clock = vi.spyOn(Date, 'now').mockReturnValue(now);
    return automation
      .act(usage, change(automation.sortOut(assessment, usage)))
      .finally(() => clock.mockRestore());
  }
  return { automation, scanner, round, kills };
}

test('auto-kill ends what is above its threshold at the second scan, and reports it', async ({ scene }) => {
  scene.settings('[pty]\nauto_kill_threshold = 8');
  const above = await scene.abandoned('gemini', { masters: 9 });
  const below = await scene.abandoned('claude', { masters: 8 });
  const { round, kills } = await automate();
  expect([await round(), await round(), await round()]).toEqual([false, true, false]);
  expect(kills).toMatchObject([{ attempts: [{ pid: above.pid, outcome: 'ended' }], freed_ptys: 9 }]);
  expect(await isAlive(below.pid)).toBe(true);
});

test('auto-kill does nothing while it is off, held, after a failed scan, or beside auto-release', async ({
  scene,
}) => {
  const agent = await scene.abandoned('gemini', { masters: 9 });
  let isAllowed = true;
  const { automation, scanner, round } = await automate({ mayActOn: () => isAllowed });
  expect([await round(), await round()]).toEqual([false, false]);

  scene.settings('[pty]\nauto_kill_threshold = 5');
  isAllowed = false;
  expect(await round()).toBe(false);
  isAllowed = true;
  const asHandled = (sorted) => ({ ...sorted, handled: { has: () => true } });
  expect(await round(asHandled)).toBe(false);
  automation.noteFailedScan(scanner.settings().settings.pty);
  expect(await round()).toBe(false);
  expect(await isAlive(agent.pid)).toBe(true);

  expect(await round()).toBe(true);
});

test.skipIf(debuggerObstacle('gdb'))(
  'auto-release comes before auto-kill, and ends nothing',
  async ({ scene }) => {
    scene.settings('[pty]\nauto_release = ["gemini"]\nauto_kill_threshold = 5');
    const agent = await scene.abandoned('gemini', { masters: 12 });
    let isAllowed = false;
    const { round, kills } = await automate({ mayActOn: () => isAllowed });
    expect(await round()).toBe(false);
    isAllowed = true;
    expect([await round(), await round()]).toEqual([true, false]);
    expect(scene.audit().at(-1)).toMatchObject({
      route: 'auto-release',
      outcome: 'released',
      freed_ptys: 11,
    });
    expect(kills).toEqual([]);
    expect(await isAlive(agent.pid)).toBe(true);
  },
);

test.skipIf(debuggerObstacle('gdb'))(
  'after an auto-release that frees nothing, the finding is news again, and the next try waits',
  async ({ scene }) => {
    scene.settings('[pty]\nauto_release = ["gemini"]');
    await scene.abandoned('gemini', { masters: 12 });
    // With no audit trail to write to, the executor refuses.
    mkdirSync(stateFile('audit'), { recursive: true });
    const { round } = await automate();
    const seen = [];
    const note = (sorted) => {
      seen.push([sorted.handled.size, sorted.failed.size]);
      return sorted;
    };
    expect([await round(note), await round(note)]).toEqual([true, false]);
    expect(seen).toEqual([
      [1, 0],
      [0, 1],
    ]);
  },
);
