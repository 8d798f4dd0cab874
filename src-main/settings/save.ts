import { mkdirSync } from 'node:fs';
import path from 'node:path';
import { patch } from '@decimalturn/toml-patch';
import { parse } from 'smol-toml';
import { objectionTo, valueAt, withSecretMasked } from '../contract/settings/editing.ts';
import type { Conflict, Edit, Value } from '../contract/settings/editing.ts';
import { settingsSchema, type Settings } from '../contract/settings/settings.ts';
import { settingsFile } from '../system/paths.ts';
import { PRIVATE_FILE, writeWhole } from '../system/whole-file.ts';
import { parseToml, readTextFile, validateFile } from './toml-file.ts';
import { webhookStamp } from './webhook-stamp.ts';

/**
 * Makes a person's edits to the file as it is now, and leaves its other keys and comments as they are.
 * Returns the conflicts; when there are any, nothing is saved.
 */
export function save(edits: Edit[]): Conflict[] {
  const file = settingsFile();
  const oldText = readTextFile(file) ?? '';
  const data: Record<string, unknown> = parseToml(file, oldText);
  // What a broken file says is unknown, so nothing can be put on top of it.
  const whole = validateFile(file, settingsSchema, data);
  const current = withSecretMasked(whole);

  const changes = edits.filter(({ from, to }) => to !== from);
  const conflicts: Conflict[] = [];
  for (const edit of changes) {
    const inFile = valueAt(current, edit) ?? edit.from;
    const hasChangedUnderMask = edit.stamp !== undefined && edit.stamp !== webhookStamp(whole);
    const merged = hasChangedUnderMask ? null : merge(edit, inFile);
    if (merged === null) conflicts.push({ ...edit, inFile });
    else data[edit.table] = { ...(data[edit.table] as object), [edit.key]: merged };
  }
  if (conflicts.length > 0) return conflicts;
  refuseObjectionable(changes, validateFile(file, settingsSchema, data));

  // Two patches, since in one an added entry would take the place and the comments of a removed one.
  const text = patch(withoutRemovedEntries(oldText, data), data);
  // The file guards the user's processes, so read back what is about to replace it.
  validateFile(file, settingsSchema, parseToml(file, text));
  mkdirSync(path.dirname(file), { recursive: true });
  const addsSecret = changes.some(({ key, to }) => key === 'webhook_url' && to !== '');
  writeWhole(file, text.endsWith('\n') ? text : `${text}\n`, addsSecret ? { mode: PRIVATE_FILE } : {});
  return [];
}

function withoutRemovedEntries(text: string, data: Record<string, unknown>): string {
  const tables = parse(text) as Record<string, Record<string, unknown>>;
  for (const [name, table] of Object.entries(tables)) {
    for (const [key, entries] of Object.entries(table)) {
      const wanted = (data[name] as Record<string, unknown>)[key];
      if (Array.isArray(entries) && Array.isArray(wanted)) {
        table[key] = entries.filter((each) => wanted.includes(each));
      }
    }
  }
  return patch(text, tables);
}

/** The form has checked these, but the file may have changed since. */
function refuseObjectionable(edits: Edit[], { alerts }: Settings): void {
  for (const edit of edits) {
    const objection = objectionTo(edit, alerts);
    if (objection) throw new Error(`${edit.table}.${edit.key} ${objection}.`);
  }
}

/** Null for a conflict. A list has none: it loses only the entries that the person saw and removed. */
function merge({ from, to }: Edit, inFile: Value): Value | null {
  if (Array.isArray(from) && Array.isArray(to) && Array.isArray(inFile)) {
    const kept = inFile.filter((entry) => to.includes(entry) || !from.includes(entry));
    const added = to.filter((entry) => !from.includes(entry));
    return [...new Set([...kept, ...added])];
  }
  return inFile === from || inFile === to ? to : null;
}
