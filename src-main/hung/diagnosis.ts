import { mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { describeCause, type App } from '../contract/hung/hung.ts';
import { escapeControls } from '../contract/text/display-text.ts';
import type { Scanner } from '../leaks/scanner.ts';
import { readText } from '../processes/probes/procfs-read.ts';
import { stateFile } from '../settings/paths.ts';

const SAMPLE_SECS = '3';
const SAMPLE_EVERY_MS = '10';

/** Saves a report on what an app is doing, and returns its path. */
export async function diagnose(scanner: Pick<Scanner, 'identify'>, app: App): Promise<string> {
  if ((await scanner.identify(app.pid)) !== app.start_id) throw new Error(`${app.name} has exited.`);
  const time = new Date().toISOString();
  const file = path.join(
    stateFile('reports'),
    `${app.name.slice(0, 40).replace(/[^\w-]+/g, '_')}-${app.pid}-${time.replaceAll(':', '')}.txt`,
  );
  mkdirSync(path.dirname(file), { recursive: true, mode: 0o700 });
  if (process.platform === 'darwin') {
    const { execa } = await import('execa');
    await execa('/usr/bin/sample', [String(app.pid), SAMPLE_SECS, SAMPLE_EVERY_MS, '-file', file], {
      timeout: 60_000,
    });
  } else {
    const heading = `${app.name} (PID ${app.pid}) at ${time}. ${describeCause(app)}`.trim();
    writeFileSync(file, [heading, '', ...describeThreads(app.pid), ''].join('\n'));
  }
  return file;
}

function describeThreads(pid: number): string[] {
  const row = (...cells: string[]): string =>
    cells
      .map((cell) => escapeControls(cell).padEnd(17))
      .join(' ')
      .trimEnd();
  const threads = readdirSync(`/proc/${pid}/task`).map((id) => {
    const read = (name: string): string => readText(`/proc/${pid}/task/${id}/${name}`)?.trim() || '-';
    return row(id, read('comm'), /^State:\s+(.*)$/m.exec(read('status'))?.[1] ?? '-', read('wchan'));
  });
  return [row('THREAD', 'NAME', 'STATE', 'WAIT CHANNEL'), ...threads];
}
