import { mkdirSync, writeFileSync } from 'node:fs';
import { setTimeout as delay } from 'node:timers/promises';
import { startDesktop } from '../e2e/support/desktop.ts';
import { openRepository } from '../e2e/support/repository.ts';
import { Scene } from '../e2e/support/scene.ts';
import { openSessions } from '../e2e/support/tasks-view.ts';
import { withScene } from './load.ts';
import { report } from './report.ts';

const LINE = 'export const value = compute(first, second, 123);\n';
const STEPS = 50;

const CASES = {
  '2,000 files'(worktree) {
    mkdirSync(`${worktree}/src`);
    for (let number = 0; number < 2000; number++) {
      writeFileSync(`${worktree}/src/${number}.ts`, LINE.repeat(200));
    }
  },
  'one file of 50 MB': (worktree) => writeFileSync(`${worktree}/huge.ts`, LINE.repeat(1_000_000)),
  'one file of 15,000 lines': (worktree) => writeFileSync(`${worktree}/long.ts`, LINE.repeat(15_000)),
};

export async function changes() {
  for (const [name, write] of Object.entries(CASES)) {
    await withScene(new Scene(), (scene) => measure(scene, name, write));
  }
}

async function measure(scene, name, write) {
  await startDesktop(scene);
  const repo = await openRepository(scene);
  write(await repo.run('large'));
  const { page, row, button, screen } = await openSessions(scene);
  await row('large').click();
  await screen.waitFor();
  await delay(3000);
  const gaps = await page.evaluateHandle(() => {
    const state = { longest: 0, last: performance.now() };
    setInterval(() => {
      state.longest = Math.max(state.longest, performance.now() - state.last);
      state.last = performance.now();
    }, 1);
    return state;
  });

  const start = performance.now();
  await button('Changes').click();
  await page.locator('.diff-line, .file-diff :text("Too large")').first().waitFor();
  report(`First diff of ${name}`, { honk: performance.now() - start, unit: 'ms' });
  await page.getByRole('listbox').focus();
  for (let step = 0; step < STEPS; step++) {
    await page.keyboard.press('PageDown');
    await delay(100);
    await page.evaluate(() => document.querySelector('.patch')?.scrollBy(0, 1800));
    await delay(100);
  }
  const longest = await gaps.evaluate((state) => state.longest);
  report(`Longest task while reading ${name}`, { honk: longest, unit: 'ms' });
}
