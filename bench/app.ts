import { setTimeout as delay } from 'node:timers/promises';
import { launchApp, watchTray } from '../e2e/support/app.ts';
import { startDesktop } from '../e2e/support/desktop.ts';
import { Scene } from '../e2e/support/scene.ts';
import { openTerminal } from '../e2e/support/terminal.ts';
import { until } from '../e2e/support/until.ts';
import { buildLoad, withScene } from './load.ts';
import { report } from './report.ts';

export async function responsiveness() {
  await withScene(await buildLoad(), async (scene) => {
    await startDesktop(scene);
    const leaker = await scene.holder('claude', {});
    const { app, page } = await launchApp(scene);
    await page.getByRole('group', { name: 'Terminals' }).waitFor();
    const tray = await watchTray(app);
    await delay(3000);
    // By CPU time, since on few cores the gaps between ticks mostly show the other processes running.
    const block = await app.evaluateHandle(() => {
      const state = { longest: 0, last: Infinity };
      setInterval(() => {
        const now =
          parseInt(process.getBuiltinModule('fs').readFileSync('/proc/thread-self/schedstat', 'utf8')) / 1e6;
        state.longest = Math.max(state.longest, now - state.last);
        state.last = now;
      }, 1);
      return state;
    });

    let slowest = 0;
    for (let burst = 1; burst <= 8; burst++) {
      await delay(burst * 137); // To meet the one-second tick at different points.
      const start = performance.now();
      await leaker.more({ masters: 6 });
      await until(async () =>
        (await tray.labels()).some((label) => label.includes(`claude is holding ${burst * 6}`)),
      );
      slowest = Math.max(slowest, performance.now() - start);
    }
    report('A burst reaching the tray, slowest of 8', { honk: slowest, unit: 'ms' });
    report('Longest block of the main thread', {
      honk: await block.evaluate(({ longest }) => longest),
      unit: 'ms',
    });
  });
}

export function table() {
  return withScene(new Scene(), async (scene) => {
    await startDesktop(scene);
    await openTerminal(scene, [
      'bash',
      '-c',
      'for n in $(seq 4000); do sleep $((3600 + n)) & done; echo ready; wait',
    ]).shows('ready');
    const { page } = await launchApp(scene);
    await page.getByRole('navigation').getByRole('button', { name: 'Terminals' }).click();
    await page.locator('[aria-rowcount="4003"]').waitFor();
    await delay(3000);
    const longest = await page.evaluate(async () => {
      const grid = document.querySelector('[role=grid]');
      const steps = [
        ...[...grid.querySelectorAll('button')].map((heading) => () => heading.click()),
        ...Array.from({ length: 60 }, () => () => grid.scrollBy(0, 1800)),
      ];
      // The longest gap between two turns of the event loop, which no task can exceed.
      const state = { longest: 0, last: performance.now() };
      setInterval(() => {
        state.longest = Math.max(state.longest, performance.now() - state.last);
        state.last = performance.now();
      }, 1);
      for (const step of steps) {
        step();
        await new Promise((resolve) => setTimeout(resolve, 100));
      }
      return state.longest;
    });
    report('Longest task while sorting and scrolling 4,000 rows', { honk: longest, unit: 'ms' });
  });
}
