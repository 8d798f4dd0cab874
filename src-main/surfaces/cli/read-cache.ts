import { readFileSync } from 'node:fs';
import { cacheSchema, type Cache } from '../../contract/terminals/cache.ts';
import { escapeControls } from '../../contract/text/display-text.ts';
import { unlessMissing } from '../../system/files.ts';
import { stateFile } from '../../system/paths.ts';

/** Throws only when the file is there and may not be read. */
export function readCache(): Cache | 'missing' | 'corrupt' {
  const text = unlessMissing(() => readFileSync(stateFile('cache'), 'utf8'));
  if (text === null) return 'missing';
  try {
    return cacheSchema.parse(
      JSON.parse(text, (_key, value) => (typeof value === 'string' ? escapeControls(value) : value)),
    );
  } catch {
    return 'corrupt';
  }
}
