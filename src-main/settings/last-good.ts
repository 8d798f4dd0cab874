import { existsSync, readFileSync } from 'node:fs';
import writeFileAtomic from 'write-file-atomic';
import * as z from 'zod';
import { settingsSchema, type LoadedSettings, type Settings } from '../contract/settings/settings.ts';
import { PRIVATE_FILE } from '../system/file-modes.ts';
import { ifPossible } from '../system/log.ts';
import { loadSettings, withOverrides, type Overrides } from './load.ts';
import { createStateFolder, settingsFile, stateFile } from './paths.ts';

const copySchema = z.object({ version: z.literal(1), file: z.string(), settings: settingsSchema });

/** As JSON. It is on disk too, or a reboot would silence the very webhook that should report the broken file. */
let latestCopy: string | undefined;

/** A monitor's settings. While the file is broken they are the last good ones, with nothing automatic. */
export function loadMonitorSettings(overrides: Overrides = {}): LoadedSettings {
  const { settings, problem } = loadSettings();
  if (problem === null) {
    keep(settings);
    return { settings: withOverrides(settings, overrides), problem };
  }
  const lastGood = ifPossible('read the last good settings', recall);
  const harmless = { ...overrides, auto_kill_threshold: 0, auto_release: [] };
  return {
    settings: withOverrides(lastGood ?? settings, harmless),
    problem,
    isLastGood: lastGood !== undefined,
  };
}

function keep(settings: Settings): void {
  const copy = JSON.stringify({ version: 1, file: settingsFile(), settings });
  const file = stateFile('lastGoodSettings');
  if (copy === latestCopy && existsSync(file)) return;
  latestCopy = copy;
  ifPossible('keep a copy of the settings', () => {
    createStateFolder();
    writeFileAtomic.sync(file, copy, { mode: PRIVATE_FILE, fsync: false });
  });
}

function recall(): Settings | undefined {
  const file = stateFile('lastGoodSettings');
  // The file first: another monitor may have been in charge since.
  const text = existsSync(file) ? readFileSync(file, 'utf8') : latestCopy;
  if (text === undefined) return undefined;
  const copy = copySchema.parse(JSON.parse(text));
  return copy.file === settingsFile() ? copy.settings : undefined;
}
