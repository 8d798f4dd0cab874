import { writeFileSync } from 'node:fs';
import { setTimeout as delay } from 'node:timers/promises';
import { APP_SCRIPT, ELECTRON } from '../e2e/support/app.ts';
import { startDesktop } from '../e2e/support/desktop.ts';
import { ROOT } from '../e2e/support/scene.ts';
import { buildLoad, cpuMs, median, memoryMb, timeLsof, withDescendants, withScene } from './load.ts';
import { report } from './report.ts';

/** Three scans. That leaves out the full sweep, which comes every 15 minutes. */
const IDLE_SECS = 90;
/** V8 returns what a start or a window left behind in up to three collections, the last of them this much later. */
const SETTLE_SECS = 40;
const READ_EVERY_SECS = 10;
/** Without acceleration, like Honk: a graphics driver would make it larger on some machines only. */
const EMPTY_APP = `const { app, Tray } = require('electron');
app.disableHardwareAcceleration();
app.whenReady().then(() => (globalThis.tray = new Tray('${ROOT}/assets/icon.png')));`;
const DASHBOARD = ['--onlyvisible', '--name', '^Honk$'];

const total = (pid, read) => withDescendants(pid).reduce((sum, each) => sum + read(each), 0);
const pss = (pid) => total(pid, (each) => memoryMb(each, 'Pss'));

export async function idle() {
  await withScene(await buildLoad(), async (scene) => {
    const lsof = await timeLsof();
    await startDesktop(scene);
    await beFirstGtkApp(scene);
    const daemon = (await scene.startDaemon()).facts.pid;
    writeFileSync(`${scene.home}/empty.cjs`, EMPTY_APP);
    // Side by side, so that both have an equal share of the pages that they have in common.
    const empty = scene.spawn(ELECTRON, [`${scene.home}/empty.cjs`, '--no-sandbox']).pid;
    const env = { HONK_STATE_DIR: `${scene.home}/app` };
    const app = scene.spawn(ELECTRON, [APP_SCRIPT, '--no-sandbox', '--hidden'], env).pid;
    const reportMemory = async (when, secs) => {
      const memory = await medianMemory({ honk: app, peer: empty }, secs);
      report(`App memory ${when}, against an empty tray app`, { ...memory, unit: 'MB' });
    };

    await delay(SETTLE_SECS * 1000);
    await reportMemory('with no window yet', 3 * READ_EVERY_SECS);

    await scene.honk(['app'], { env, reject: true });
    await lookAtDashboard(scene);
    await delay(SETTLE_SECS * 1000);
    const before = { daemon: total(daemon, cpuMs), app: total(app, cpuMs) };
    await reportMemory('after the dashboard has closed', IDLE_SECS);
    for (const [name, pid] of Object.entries({ daemon, app })) {
      const honk = ((total(pid, cpuMs) - before[name]) * 30) / IDLE_SECS;
      const measure = `Idle CPU of the ${name} in 30 s, against one \`lsof\``;
      report(measure, { honk, peer: lsof, unit: 'ms' });
    }
  });
}

/**
 * The first GTK app on a display loads Mesa to choose its visuals, and leaves the answer for later ones.
 * Left to race, either app or both would carry it.
 */
function beFirstGtkApp(scene) {
  return scene.spawn('zenity', ['--info', '--timeout=1']).exited;
}

/**
 * It rises with each scan and falls at a collection, so a single reading is luck. PSS divides a shared page among
 * its users, so another Electron app on the machine lowers both figures.
 */
async function medianMemory({ honk, peer }, secs) {
  const readings = { honk: [], peer: [] };
  for (let waited = 0; waited < secs; waited += READ_EVERY_SECS) {
    await delay(READ_EVERY_SECS * 1000);
    readings.honk.push(pss(honk));
    readings.peer.push(pss(peer));
  }
  return { honk: median(readings.honk), peer: median(readings.peer) };
}

/** Gives it time to draw, and closes it. A window left open would add its renderer to every figure. */
async function lookAtDashboard(scene) {
  const xdotool = (...args) => scene.spawn('xdotool', ['search', ...args]).exited;
  await xdotool('--sync', ...DASHBOARD);
  await delay(5000);
  await xdotool(...DASHBOARD, 'windowactivate', '--sync', 'key', 'alt+F4');
  await delay(2000);
  const [exitCode] = await xdotool(...DASHBOARD);
  if (exitCode === 0) throw new Error('The dashboard did not close, so the app is not idle. Run this again.');
}
