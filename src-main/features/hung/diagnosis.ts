import { mkdirSync, readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import type { App } from '../../contract/hung/hung.ts';
import { escapeControls } from '../../contract/text/display-text.ts';
import { MINUTE_MS } from '../../contract/units.ts';
import { readText } from '../../core/processes/probes/procfs-read.ts';
import type { Scanner } from '../../core/processes/scanner.ts';
import { PRIVATE_FOLDER, writeWhole } from '../../system/whole-file.ts';
import { conclude } from './conclusion.ts';
import { CONCLUSION_FIELD, diagnosisFile } from './saved-diagnoses.ts';

// A few hundred stacks show where an app is stuck, and the user waits only a moment.
const SAMPLE_SECS = '3';
const SAMPLE_EVERY_MS = '10';
/** `sample` goes on to look up symbols, which can take far longer than the sampling. */
const SAMPLE_LIMIT_MS = MINUTE_MS;
/** A thread's name has at most 15 characters. */
const COLUMN_WIDTH = 17;

/** Saves a report on what an app is doing, and returns its path. */
export async function diagnose(
  scanner: Pick<Scanner, 'identify'>,
  app: App & { since?: number },
  time = new Date(),
): Promise<string> {
  if ((await scanner.identify(app.pid)) !== app.start_id) throw new Error(`${app.name} has exited.`);
  const file = diagnosisFile(app, time);
  mkdirSync(path.dirname(file), { recursive: true, mode: PRIVATE_FOLDER });
  const conclusion = await conclude(app);
  const details = process.platform === 'darwin' ? await sampleInto(file, app) : listThreads(app, time);
  writeWhole(file, `${CONCLUSION_FIELD}${conclusion}\n\n${details}`);
  return file;
}

async function sampleInto(file: string, { pid }: App): Promise<string> {
  const { execa } = await import('execa');
  await execa('/usr/bin/sample', [String(pid), SAMPLE_SECS, SAMPLE_EVERY_MS, '-file', file], {
    timeout: SAMPLE_LIMIT_MS,
  });
  return readFileSync(file, 'utf8');
}

function listThreads({ name, pid }: App, time: Date): string {
  return [`${name} (PID ${pid}) at ${time.toISOString()}`, '', ...describeThreads(pid), ''].join('\n');
}

function describeThreads(pid: number): string[] {
  const row = (...cells: string[]): string =>
    cells
      .map((cell) => escapeControls(cell).padEnd(COLUMN_WIDTH))
      .join(' ')
      .trimEnd();
  const threads = readdirSync(`/proc/${pid}/task`).map((id) => {
    const read = (name: string): string => readText(`/proc/${pid}/task/${id}/${name}`)?.trim() || '-';
    const state = /^State:\s+(.*)$/m.exec(read('status'))?.[1] ?? '-';
    return row(id, read('comm'), state, read('wchan'));
  });
  return [row('THREAD', 'NAME', 'STATE', 'WAIT CHANNEL'), ...threads];
}
