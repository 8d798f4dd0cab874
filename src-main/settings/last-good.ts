import { existsSync, readFileSync, rmSync, statSync } from 'node:fs';
import { isDeepStrictEqual } from 'node:util';
import * as z from 'zod';
import { settingsSchema, type LoadedSettings, type Settings } from '../contract/settings/settings.ts';
import { escapeControls } from '../contract/text/display-text.ts';
import { ifPossible } from '../system/log.ts';
import { settingsFile, stateFile, writeStateFile } from '../system/paths.ts';
import { loadSettings, withOverrides, type Overrides } from './load.ts';

const DEFAULT_SETTINGS = settingsSchema.parse({});
const copySchema = z.object({ version: z.literal(1), file: z.string(), settings: settingsSchema });

/** The last good settings, as JSON. They are on disk too, so that after a reboot the webhook can still report a broken file. */
let latestCopy: string | undefined;

/** A monitor's settings. While the file is broken they are the last good ones, and the problem suspends every remedy. */
export function loadMonitorSettings(overrides: Overrides = {}): LoadedSettings {
  const { settings, problem: fault } = loadSettings();
  const problem = fault ?? lossOfProtection(overrides);
  if (problem === null) {
    ifPossible('keep a copy of the settings', () => keep(settings));
    return { settings: withOverrides(settings, overrides), problem };
  }
  const lastGood = ifPossible('read the last good settings', recall);
  const isLastGood = lastGood !== undefined;
  return { settings: withOverrides(lastGood ?? settings, overrides), problem, isLastGood };
}

/** A missing file means the defaults, which end nothing. But with auto-kill on by a flag, it would only drop `safety.protect`. */
function lossOfProtection({ auto_kill_threshold: byFlag }: Overrides): string | null {
  const file = settingsFile();
  if (!byFlag || statSync(file, { throwIfNoEntry: false })?.size) return null;
  const protect = ifPossible('read the last good settings', recall)?.safety.protect ?? [];
  if (protect.length === 0) return null;
  return `${escapeControls(file)} is missing or empty, though it had entries in safety.protect. Put it back, or to go without them, write a comment in it`;
}

function keep(settings: Settings): void {
  const copy = JSON.stringify({ version: 1, file: settingsFile(), settings });
  const file = stateFile('lastGoodSettings');
  const isDefault = isDeepStrictEqual(settings, DEFAULT_SETTINGS);
  if (copy === latestCopy && (isDefault || existsSync(file))) return;
  latestCopy = copy;
  if (isDefault) return rmSync(file, { force: true });
  writeStateFile('lastGoodSettings', copy);
}

function recall(): Settings | undefined {
  const file = stateFile('lastGoodSettings');
  // The file first: another monitor may have been in charge since.
  const text = existsSync(file) ? readFileSync(file, 'utf8') : latestCopy;
  if (text === undefined) return undefined;
  const copy = copySchema.parse(JSON.parse(text));
  return copy.file === settingsFile() ? copy.settings : undefined;
}
