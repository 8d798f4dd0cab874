import { existsSync, readFileSync } from 'node:fs';
import { leftovers, treeOf } from './agent.ts';
import { isAlive } from './scene.ts';
import { expect } from './test.ts';
import { until } from './until.ts';

/** Waits until a file has something that matches, and gives the match. */
export function untilWritten(file, pattern) {
  return until(() => existsSync(file) && pattern.exec(readFileSync(file, 'utf8')));
}

/** Starts a monitor, and waits until it has seen all that runs now. */
export async function showToMonitor(scene) {
  await scene.startDaemon('--scan-interval', 1);
  await until(() => scene.cache()?.scan_number > 0);
}

export async function listed(scene) {
  const { facts } = await leftovers(scene, 'show');
  return facts.leftovers;
}

/** Expects one leftover, with the whole tree of this root, and gives it. A browser's helpers come and go. */
export async function expectOneLeftover(scene, root) {
  const before = await treeOf(root);
  const found = await listed(scene);
  const after = await treeOf(root);
  const lasting = before.filter((pid) => after.includes(pid));
  expect(found).toMatchObject([{ pid: root, pids: expect.arrayContaining(lasting) }]);
  return found[0];
}

/** Takes pairs of a PID and the reason for which `clean --pid` must refuse it. */
export async function expectLeftAlone(scene, refusals) {
  expect(await listed(scene)).toEqual([]);
  const all = await leftovers(scene, 'clean', '--all', '--yes');
  expect(all).toMatchObject({ exitCode: 0, changed: false, facts: { ended: [] } });

  for (const [pid, reason] of refusals) {
    const named = await leftovers(scene, 'clean', '--pid', pid, '--yes');
    expect(named).toMatchObject({ exitCode: 30, facts: { ended: [], skipped: [{ pid, reason }] } });
  }
  for (const [pid] of refusals) expect(await isAlive(pid)).toBe(true);
}
