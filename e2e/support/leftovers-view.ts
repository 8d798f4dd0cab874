import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { History } from '../../src-main/core/monitor/history/history.ts';
import { MemoryHistory } from '../../src-main/features/leftovers/monitor/history.ts';
import { launchApp } from './app.ts';
import { until } from './until.ts';

export const QUICK_SCANS = '[pty]\nscan_interval_secs = 1\n';

/** Opens the app on its Leftovers view. */
export async function openLeftovers(scene) {
  const launched = await launchApp(scene);
  const { app, page } = launched;
  const visit = (name) => page.getByRole('navigation').getByRole('button', { name }).click();
  await visit('Leftovers');
  const table = page.getByRole('region', { name: 'Leftovers by project' });
  const rows = table.locator('tr.holder');
  return {
    ...launched,
    visit,
    table,
    rows,
    row: (text) => rows.filter({ hasText: text }),
    headline: page.getByRole('heading', { level: 1 }),
    search: page.getByRole('searchbox'),
    agents: page.getByRole('region', { name: 'Running agents' }),
    dialog: page.getByRole('dialog'),
    button: (name) => page.getByRole('button', { name, exact: true }),
    resize: (...size) =>
      app.evaluate(({ BrowserWindow }, [width, height]) => {
        BrowserWindow.getAllWindows()[0].setSize(width, height);
      }, size),
    overflow: () => page.locator('main').evaluate((main) => main.scrollWidth - main.clientWidth),
  };
}

/** Has `start` run a server that ignores this signal. It is given the shell command. */
export async function startDeafServer(scene, signal, start) {
  const script = `${scene.home}/deaf-server.cjs`;
  const report = `${scene.home}/report-${crypto.randomUUID()}`;
  writeFileSync(
    script,
    `process.on(process.argv[2], () => {});
const server = require('node:http').createServer((_request, response) => response.end());
server.listen(0, '127.0.0.1', () =>
  require('node:fs').writeFileSync(process.argv[3], process.pid + ' ' + server.address().port));`,
  );
  await start(`node ${script} ${signal} ${report}`);
  const reported = await until(() => existsSync(report) && readFileSync(report, 'utf8'));
  const [pid, port] = reported.split(' ').map(Number);
  await scene.adopt(pid);
  return { pid, port };
}

/** Writes the last hour into the history. `megabytesAt` gives those of agents and of leftovers, or null for a gap. */
export function recordMemory(scene, megabytesAt) {
  mkdirSync(scene.state, { recursive: true });
  const history = new History(`${scene.state}/history.db`, { mayRepair: true });
  const memory = new MemoryHistory(history);
  const now = Date.now();
  for (let minute = 0; minute <= 59; minute++) {
    const megabytes = megabytesAt(minute);
    if (!megabytes) continue;
    const [agents, leftovers] = ['claude', 'vite'].map((name, index) => [
      { name, project: '~/shop', memory_bytes: Math.round(megabytes[index] * 2 ** 20) },
    ]);
    const time = now - (59 - minute) * 60_000;
    history.recordScan(time, 60, (db) => memory.writeSample(db, time, { agents, leftovers }));
  }
  history.close();
}
