import { once } from 'node:events';
import { lstatSync, mkdirSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import path from 'node:path';
import { shell } from 'electron';
import which from 'which';
import type { TaskAddress } from '../../contract/tasks/requests.ts';
import type { ProjectSummary } from '../../contract/tasks/tasks.ts';
import { errorMessage } from '../../contract/text/display-text.ts';
import { taskFileOf } from '../../features/tasks/layout.ts';
import { spawnApart } from '../../system/detached.ts';
import { loginEnvironment } from '../../system/login-environment.ts';
import { forUsersProgram } from '../../system/node-variables.ts';
import { settingsFile } from '../../system/paths.ts';
import { PRIVATE_FILE, writeWhole } from '../../system/whole-file.ts';

/** Each takes a folder and opens a window. `$EDITOR` usually needs a terminal, which the app cannot give it. */
export const EDITORS = ['code', 'cursor', 'zed', 'subl', 'codium'];

/** Opens a task's own worktree, or a draft's file, and nothing else. Returns what to tell the person, if anything. */
export async function openInEditor(address: TaskAddress, projects: ProjectSummary[]): Promise<string | null> {
  const place = placeOf(address, projects);
  const commands = EDITORS.map((name) => [name]);
  if (await openWithFirstOf(commands, place)) return null;
  // Shown and not opened, since macOS runs a folder that is made up as an app.
  shell.showItemInFolder(place);
  return `None of ${EDITORS.join(', ')} is on your PATH, so Honk asked the file manager to show ${place}.`;
}

function placeOf({ project_root: root, task }: TaskAddress, projects: ProjectSummary[]): string {
  const found = projects
    .flatMap(({ tasks }) => tasks)
    .find((each) => each.project_root === root && each.id === task.id && each.slug === task.slug);
  if (!found) throw new Error('This task no longer exists.');
  if (found.status === 'draft') return taskFileOf({ ...found, home: root });
  if (statSync(found.worktree, { throwIfNoEntry: false })?.isDirectory()) return found.worktree;
  throw new Error(`There is no folder at ${found.worktree}. Starting a task makes its folder.`);
}

/** Runs the first of these commands that is on the person's PATH. Returns its name, or null if none is. */
export async function openWithFirstOf(commands: string[][], place: string): Promise<string | null> {
  const env = forUsersProgram(await loginEnvironment());
  // A relative entry would find a program in whichever folder the app was started from.
  const folders = (env.PATH ?? '').split(path.delimiter).filter((folder) => path.isAbsolute(folder));
  for (const [name = '', ...flags] of commands) {
    const file = await which(name, { path: folders.join(path.delimiter), nothrow: true });
    if (!file) continue;
    await once(spawnApart(file, [...flags, place], homedir(), env), 'spawn').catch((error: unknown) => {
      throw new Error(`${file} could not be started (${errorMessage(error)}). Open ${place} yourself.`);
    });
    return name;
  }
  return null;
}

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
