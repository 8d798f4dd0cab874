import { writeFileSync } from 'node:fs';
import { setTimeout as delay } from 'node:timers/promises';
import { APP_SCRIPT, ELECTRON } from '../e2e/support/app.ts';
import { startDesktop } from '../e2e/support/desktop.ts';
import { buildLoad, median, withScene } from './load.ts';
import { report } from './report.ts';

const OPENINGS = 21;
/** For the last window's renderer to exit, and the scan that a popover starts to end. */
const REST_MS = 700;

export async function popover() {
  await withScene(await buildLoad(), async (scene) => {
    await startDesktop(scene);
    const emptyPage = `${scene.home}/empty.html`;
    writeFileSync(emptyPage, '<!doctype html>');
    const timer = `${import.meta.dirname}/popover-timer.cjs`;
    const app = scene.spawn(ELECTRON, [timer, APP_SCRIPT, emptyPage, '--no-sandbox', '--hidden']);
    await app.nextLine();
    await delay(3000);

    const times = { honk: [], peer: [] };
    for (let opening = 0; opening < OPENINGS; opening++) {
      for (const [which, each] of Object.entries(times)) {
        app.stdin.write(`${which}\n`);
        each.push(Number(await app.nextLine()));
        await delay(REST_MS);
      }
    }
    report('Opening the popover, against an empty window', {
      honk: median(times.honk),
      peer: median(times.peer),
      unit: 'ms',
    });
  });
}
