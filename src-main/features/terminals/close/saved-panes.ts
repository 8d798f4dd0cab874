import { mkdirSync, rmSync, statSync } from 'node:fs';
import path from 'node:path';
import type { TmuxSession } from '../../../contract/remedies/details.ts';
import { DAY_MS } from '../../../contract/units.ts';
import { namesIn } from '../../../system/files.ts';
import { stateFile } from '../../../system/paths.ts';
import { PRIVATE_FILE, PRIVATE_FOLDER, writeWhole } from '../../../system/whole-file.ts';
import { askTmux } from './tmux.ts';

export const SAVE_DAYS = 30;
/** Time for a scrollback of a million lines. */
const LIMIT_MS = 15_000;
/** A session's name can be longer than a file's may be. */
const MAX_NAME_LENGTH = 40;

/** The folder for the panes of one run of `close`. */
export function newPanesFolder(serverPid: number): string {
  const stamp = new Date().toISOString().replaceAll(':', '');
  return path.join(stateFile('closedPanes'), `${stamp}-${serverPid}`);
}

/** Writes each pane's scrollback and screen, and so also a command that was typed and never run. */
export async function savePanes(socket: string, { id, name }: TmuxSession, folder: string): Promise<void> {
  const format = '#{pane_id} #{window_index}.#{pane_index}';
  const listing = await askTmux(socket, ['list-panes', '-s', '-t', id, '-F', format], LIMIT_MS);
  const safeName = name.slice(0, MAX_NAME_LENGTH).replace(/[^\p{L}\d_-]+/gu, '_');
  mkdirSync(folder, { recursive: true, mode: PRIVATE_FOLDER });
  for (const [, pane = '', place] of listing.matchAll(/^%(\d+) (\S+)$/gm)) {
    const text = await askTmux(socket, ['capture-pane', '-p', '-J', '-S', '-', '-t', `%${pane}`], LIMIT_MS);
    // Two sessions' names may differ only in what was taken out of them.
    const file = path.join(folder, `${safeName}-${place}-pane${pane}.txt`);
    writeWhole(file, `${text.trimEnd()}\n`, { mode: PRIVATE_FILE });
  }
}

export function expireSavedPanes(now: number): void {
  const parent = stateFile('closedPanes');
  const folders = namesIn(parent).map((name) => path.join(parent, name));
  for (const folder of folders) {
    if (statSync(folder).mtimeMs < now - SAVE_DAYS * DAY_MS) rmSync(folder, { recursive: true, force: true });
  }
}
