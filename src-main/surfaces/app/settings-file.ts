import { lstatSync, mkdirSync } from 'node:fs';
import path from 'node:path';
import { shell } from 'electron';
import { PRIVATE_FILE } from '../../system/file-modes.ts';
import { settingsFile } from '../../system/paths.ts';
import { writeWhole } from '../../system/whole-file.ts';
import { openWithFirstOf, EDITORS } from './editor.ts';

const NEW_FILE = "# Honk's settings, in TOML. A key that is left out has its default.\n";

/** Makes the file if there is none. Returns what to tell the person. */
export async function openSettingsFile(): Promise<string> {
  const file = settingsFile();
  if (!lstatSync(file, { throwIfNoEntry: false })) {
    mkdirSync(path.dirname(file), { recursive: true });
    writeWhole(file, NEW_FILE, { mode: PRIVATE_FILE });
  }
  // macOS knows no app for TOML, so it is asked for its text editor.
  const systemOpener = process.platform === 'darwin' ? ['open', '-t'] : ['xdg-open'];
  const opener = await openWithFirstOf([...EDITORS.map((name) => [name]), systemOpener], file);
  if (opener) return `Honk asked ${opener} to open it.`;
  shell.showItemInFolder(file);
  return 'No editor is on your PATH, so Honk asked the file manager to show it.';
}
