import { readFileSync } from 'node:fs';
import { cacheSchema, type Cache } from '../../contract/terminals/cache.ts';
import { escapeControls } from '../../contract/text/display-text.ts';
import { stateFile } from '../../system/paths.ts';

/** Throws only when the file is there and may not be read. */
export function readCache(): Cache | 'missing' | 'corrupt' {
  let text: string;
  try {
    text = readFileSync(stateFile('cache'), 'utf8');
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ENOENT') return 'missing';
    throw error;
  }
  try {
    return cacheSchema.parse(
      JSON.parse(text, (_key, value) => (typeof value === 'string' ? escapeControls(value) : value)),
    );
  } catch {
    return 'corrupt';
  }
}
