import { test as base } from '@playwright/test';
import { debuggerObstacle } from '../../scripts/lib/debuggers.ts';
import { findProgram } from '../../scripts/lib/real-programs.ts';
import { openRepository } from './repository.ts';
import { isLinux, isSandboxed, Scene } from './scene.ts';

export { expect } from '@playwright/test';

export const test = base.extend({
  // oxlint-disable-next-line no-empty-pattern -- Playwright reads a fixture's dependencies from the pattern.
  async scene({}, provide) {
    const scene = new Scene();
    await provide(scene);
    await scene.close();
  },
  repo: async ({ scene }, provide) => provide(await openRepository(scene)),
});

export function needsPrivatePool() {
  test.skip(!isSandboxed, 'needs the Linux sandbox');
}

export function needsDebugger(name = 'gdb') {
  const obstacle = isLinux ? debuggerObstacle(name) : 'Only Linux has run this.';
  test.skip(obstacle !== null, `needs ${name}. ${obstacle}`);
}

/** One of those in scripts/lib/real-programs.ts. */
export function needsProgram(name) {
  test.skip(!isLinux, `only Linux has run this with ${name}`);
  test.skip(findProgram(name) === null, `needs ${name}`);
}
