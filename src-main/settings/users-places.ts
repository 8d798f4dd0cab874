import { existsSync, mkdirSync } from 'node:fs';
import { homedir } from 'node:os';
import path from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import * as z from 'zod';
import { readJson } from '../system/files.ts';
import { ifPossible } from '../system/log.ts';
import { PRIVATE_FILE, PRIVATE_FOLDER, writeWhole } from '../system/whole-file.ts';

// Agents and desktops start programs with few variables. Without HONK_CONFIG or the XDG ones, Honk would miss the
// user's settings, and so what they protect. A Honk process that has those variables notes them in a file for the rest.

const PATH_VARIABLES = {
  settings: ['HONK_CONFIG', 'XDG_CONFIG_HOME'],
  state: ['HONK_STATE_DIR', 'XDG_STATE_HOME'],
};

const variablesSchema = z.record(z.string(), z.string());
const noteSchema = z.object({
  /** Of the app or the daemon that started last. */
  monitor: variablesSchema.default({}),
  /** Of the latest command that found settings through `XDG_CONFIG_HOME`. A `HONK_CONFIG` may have been for that command alone. */
  command: variablesSchema.default({}),
});
type Note = z.infer<typeof noteSchema>;

export function notePlacesOfMonitor(): void {
  const names = Object.values(PATH_VARIABLES).flat();
  updateNote({ monitor: pathsIn(process.env, names) });
}

export function notePlacesOfCommand(): void {
  const command = pathsIn(process.env, ['XDG_CONFIG_HOME']);
  if (settingsFileIn(command)) updateNote({ command });
}

/** The settings files that the user's other Honk processes read. Empty when this one's variables name a file. */
export function settingsFilesElsewhere(): string[] {
  if (PATH_VARIABLES.settings.some((name) => process.env[name])) return [];
  return [...new Set(Object.values(readNote()).flatMap((variables) => settingsFileIn(variables) ?? []))];
}

/** Takes the variables that it lacks from the first of these environments that has them, or else from the monitor's. */
export function adoptUsersPlaces(environments: NodeJS.ProcessEnv[]): void {
  const ofSameUser = environments.filter(({ HOME: home }) => home === homedir());
  const sources = [process.env, ...ofSameUser, readNote().monitor];
  for (const names of Object.values(PATH_VARIABLES)) {
    const source = sources.find((each) => names.some((name) => each[name]));
    if (source) Object.assign(process.env, pathsIn(source, names));
  }
}

/** The settings file that these variables lead to, if it exists. */
function settingsFileIn(variables: Record<string, string>): string | null {
  const { HONK_CONFIG: given, XDG_CONFIG_HOME: folder } = variables;
  const followsXdg = folder !== undefined && process.platform !== 'darwin';
  const file = given ?? (followsXdg ? path.join(folder, 'honk', 'config.toml') : null);
  return file !== null && existsSync(file) ? file : null;
}

function pathsIn(env: NodeJS.ProcessEnv, names: string[]): Record<string, string> {
  return Object.fromEntries(names.flatMap((name) => (env[name] ? [[name, path.resolve(env[name])]] : [])));
}

function updateNote(changes: Partial<Note>): void {
  const note = readNote();
  if (isDeepStrictEqual(note, { ...note, ...changes })) return;
  ifPossible(`write ${noteFile()}`, () => {
    mkdirSync(path.dirname(noteFile()), { recursive: true, mode: PRIVATE_FOLDER });
    writeWhole(noteFile(), JSON.stringify({ ...note, ...changes }), { mode: PRIVATE_FILE });
  });
}

function readNote(): Note {
  return readJson(noteFile(), noteSchema) ?? { monitor: {}, command: {} };
}

/** In the usual state folder, which `HOME` alone leads to. */
function noteFile(): string {
  const folder = process.platform === 'darwin' ? 'Library/Application Support' : '.local/state';
  return path.join(homedir(), folder, 'honk', 'places.json');
}
