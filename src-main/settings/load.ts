import { statSync } from 'node:fs';
import { settingsSchema, type LoadedSettings, type Settings } from '../contract/settings/settings.ts';
import { settingsFile } from '../system/paths.ts';
import { FileProblem, readTomlFile, validateFile } from './toml-file.ts';
import { settingsFilesElsewhere } from './users-places.ts';

/** Values from command-line flags, which beat the file. */
export type Overrides = Partial<Settings['pty']>;

export function loadSettings(overrides: Overrides = {}): LoadedSettings {
  const { settings, problem } = readSettings(settingsFile());
  return { settings: withOverrides(settings, overrides), problem };
}

export function withOverrides(settings: Settings, overrides: Overrides): Settings {
  const given = Object.entries(overrides).filter(([, value]) => value !== undefined);
  return { ...settings, pty: { ...settings.pty, ...Object.fromEntries(given) } };
}

/** What the user's other settings files protect. A Honk that was started without their variables obeys that too. */
export function loadProtectionElsewhere(): { protect: string[]; keep: string[]; problem: string | null } {
  const others = settingsFilesElsewhere().map(readSettings);
  return {
    protect: others.flatMap(({ settings }) => settings.safety.protect),
    keep: others.flatMap(({ settings }) => settings.leftovers.keep),
    problem: others.find(({ problem }) => problem !== null)?.problem ?? null,
  };
}

/** Changes when the file does, also when an editor replaces it. */
export function settingsRevision(): string {
  const stats = statSync(settingsFile(), { throwIfNoEntry: false });
  return `${stats?.ino} ${stats?.ctimeMs}`;
}

function readSettings(file: string): LoadedSettings {
  try {
    return { settings: validateFile(file, settingsSchema, readTomlFile(file)), problem: null };
  } catch (error) {
    if (!(error instanceof FileProblem)) throw error;
    return { settings: settingsSchema.parse({}), problem: error.message };
  }
}
