import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { version } from '../../package.json';

export const VERSION: string = version;

/** A file that ships with Honk. This module is two folders deep both as source and once built. */
export function installedFile(...segments: string[]): string {
  return path.join(path.dirname(fileURLToPath(import.meta.url)), '..', '..', ...segments);
}

export function builtScript(name: string): string {
  return installedFile('dist', 'node', name);
}
