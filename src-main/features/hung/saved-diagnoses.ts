import path from 'node:path';
import type { App, Diagnosis, DiagnosisRef } from '../../contract/hung/hung.ts';
import { escapeControls } from '../../contract/text/display-text.ts';
import { MIB } from '../../contract/units.ts';
import { namesIn } from '../../system/files.ts';
import { stateFile } from '../../system/paths.ts';
import { readUntrustedFile } from '../../system/untrusted-file.ts';

/** An app's name can be longer than a file's may be. */
const MAX_NAME_LENGTH = 40;
/** Several times what `sample` writes of a browser, and a bound on what the dashboard must lay out. */
const MAX_SHOWN_MIB = 16;
/** The end of a name from `diagnosisFile`: the PID, the time in its parts, and the start of the hang. */
const OF_AN_EPISODE = /-(\d+)-(\d{4}-\d\d-\d\dT\d\d)(\d\d)(\d\d\.\d{3}Z)-hung-since-(\d+)\.txt$/;

/** It begins the first line of a file, and a blank line follows that. */
export const CONCLUSION_FIELD = 'Conclusion: ';

/** The name ties a diagnosis to its episode, so nothing else has to remember that. */
export function diagnosisFile({ name, pid, since }: App & { since?: number }, time: Date): string {
  const safeName = name.slice(0, MAX_NAME_LENGTH).replace(/[^\w-]+/g, '_');
  const stamp = time.toISOString().replaceAll(':', '');
  const episode = since === undefined ? '' : `-hung-since-${since}`;
  return path.join(stateFile('reports'), `${safeName}-${pid}-${stamp}${episode}.txt`);
}

/** Those that belong to an episode, oldest first. */
export function listDiagnoses(): (DiagnosisRef & { file: string })[] {
  const found = namesIn(stateFile('reports')).flatMap((name) => {
    const [, pid, hour, minute, second, since] = OF_AN_EPISODE.exec(name) ?? [];
    const time = Date.parse(`${hour}:${minute}:${second}`);
    if (Number.isNaN(time)) return [];
    return { pid: Number(pid), since: Number(since), time, file: path.join(stateFile('reports'), name) };
  });
  return found.toSorted((a, b) => a.time - b.time);
}

export async function readDiagnosis({ pid, since, time }: DiagnosisRef): Promise<Diagnosis> {
  const saved = listDiagnoses().find(
    (each) => each.pid === pid && each.since === since && each.time === time,
  );
  if (!saved) throw new Error(`This diagnosis is no longer in ${stateFile('reports')}.`);
  const bytes = await readUntrustedFile(saved.file, MAX_SHOWN_MIB * MIB);
  if (!bytes) {
    throw new Error(`${saved.file} is unreadable, or larger than ${MAX_SHOWN_MIB} MiB. Try an editor.`);
  }
  // Its thread and library names are the app's own text. Line ends and tabs are the report's layout.
  const text = bytes.toString().replace(/[^\n\t]+/g, escapeControls);
  const [head = '', conclusion] = new RegExp(`^${CONCLUSION_FIELD}(.*)\\n\\n`).exec(text) ?? [];
  return { file: saved.file, conclusion, text: text.slice(head.length) };
}
