import { mkdirSync } from 'node:fs';
import path from 'node:path';
import { execa } from 'execa';
import { findProgram } from '../../scripts/lib/real-programs.ts';
import { shellText } from '../../src-main/contract/text/shell.ts';
import { treeOf } from './agent.ts';
import { untilWritten } from './real-leftovers.ts';
import { isAlive, killUnlessGone, ROOT } from './scene.ts';
import { until } from './until.ts';

const SCRIPT = path.join(ROOT, 'e2e/fixtures/playwright-script.mjs');
/** Every name and address fails to resolve, so nothing leaves the machine. */
const OFFLINE = ['--host-resolver-rules=MAP * ~NOTFOUND', '--no-proxy-server'];

/** Has the agent run a Playwright script that opens a page, and never closes it. The script explains `way`. */
export async function startChromium(scene, agent, wish = {}) {
  const { program = 'chromium', way = 'launch', headless = true } = wish;
  // Its profile and its crash reports go here, so the script, the browser and its crash handlers all name it.
  const folder = path.join(scene.home, `chromium-${crypto.randomUUID().slice(0, 4)}`);
  mkdirSync(folder);
  const processes = () => processesNaming(folder);
  scene.onClose(() => endAll(processes));

  const options = { executablePath: findProgram(program), headless, args: OFFLINE };
  // Chromium overwrites its environment only when it is given a bus, as it is on every desktop.
  const bus = scene.env.DBUS_SESSION_BUS_ADDRESS ?? `unix:path=${folder}/no-bus`;
  const variables = [`DBUS_SESSION_BUS_ADDRESS=${bus}`, `TMPDIR=${folder}`, `XDG_CONFIG_HOME=${folder}`];
  const command = ['env', ...variables, process.execPath, SCRIPT, way, folder, JSON.stringify(options)];
  const script = await agent.job(`exec ${shellText(command)}`);
  await untilWritten(`${folder}/report`, /ready/);
  const [, browser] = await treeOf(script);

  return {
    script,
    browser,
    /** All that lives of it, the script included. */
    processes,
    async killScript() {
      process.kill(script, 'SIGKILL');
      await until(async () => !(await isAlive(script)));
    },
    /** They detach themselves, so they are in no tree of the browser's. */
    crashHandlers: () => processesNaming(folder, 'crashpad_handler'),
  };
}

async function processesNaming(...words) {
  const { stdout } = await execa('ps', ['-A', '-ww', '-o', 'pid=', '-o', 'args=']);
  const lines = stdout.split('\n').filter((line) => words.every((word) => line.includes(word)));
  return treeOf(...lines.map((line) => parseInt(line)));
}

/** A browser replaces a helper that has died, so one round may not be enough. */
function endAll(processes) {
  return until(async () => {
    const living = await processes();
    for (const pid of living) killUnlessGone(pid);
    return living.length === 0;
  });
}
