import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { statSync } from 'node:fs';
import { homedir } from 'node:os';
import path from 'node:path';
import { shell } from 'electron';
import which from 'which';
import type { TaskAddress } from '../../contract/tasks/requests.ts';
import type { ProjectSummary } from '../../contract/tasks/tasks.ts';
import { errorMessage } from '../../contract/text/display-text.ts';
import { taskFileOf } from '../../features/tasks/layout.ts';
import { withhold } from '../../system/descriptors.ts';
import { loginEnvironment } from '../../system/login-environment.ts';
import { forUsersProgram } from '../../system/node-variables.ts';

/** Each takes a folder and opens a window. `$EDITOR` usually needs a terminal, which the app cannot give it. */
export const EDITORS = ['code', 'cursor', 'zed', 'subl', 'codium'];
const STDIO = ['ignore', 'ignore', 'ignore'] as const;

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
    await launch(file, flags, place, env);
    return name;
  }
  return null;
}

async function launch(editor: string, flags: string[], place: string, env: NodeJS.ProcessEnv): Promise<void> {
  const child = spawn(editor, [...flags, place], {
    cwd: homedir(),
    env,
    detached: true,
    stdio: [...STDIO, ...withhold(STDIO.length)],
  });
  child.unref();
  await once(child, 'spawn').catch((error: unknown) => {
    throw new Error(`${editor} could not be started (${errorMessage(error)}). Open ${place} yourself.`);
  });
}
