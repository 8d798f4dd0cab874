import { mkdirSync } from 'node:fs';
import path from 'node:path';
import { patch } from '@decimalturn/toml-patch';
import { parse } from 'smol-toml';
import writeFileAtomic from 'write-file-atomic';
import type { SettingsChanges } from '../contract/settings/editing.ts';
import { settingsSchema } from '../contract/settings/settings.ts';
import { settingsFile } from './paths.ts';
import { readTextFile, readTomlFile, validateFile } from './toml-file.ts';

/** Changes the given keys, and leaves the user's other keys and comments as they are. */
export function save(changes: SettingsChanges): void {
  const file = settingsFile();
  const data: Record<string, unknown> = readTomlFile(file);
  for (const [table, values] of Object.entries(changes)) {
    data[table] = { ...(data[table] as object), ...values };
  }
  validateFile(file, settingsSchema, data);

  const text = patch(readTextFile(file) ?? '', data);
  // The file guards the user's processes, so read back what is about to replace it.
  validateFile(file, settingsSchema, parse(text));
  mkdirSync(path.dirname(file), { recursive: true });
  writeFileAtomic.sync(file, text.endsWith('\n') ? text : `${text}\n`);
}
