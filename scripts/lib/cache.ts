import { existsSync, mkdirSync, renameSync, rmSync } from 'node:fs';
import path from 'node:path';
import envPaths from 'env-paths';

export function cachePath(name: string): string {
  return path.join(envPaths('honk-dev', { suffix: '' }).cache, name);
}

/** A folder outside the checkout that is filled once. */
export function cachedFolder(name: string, fill: (folder: string) => Promise<void>): Promise<string> {
  return filledOnce(cachePath(name), fill);
}

/** An interrupted attempt is never mistaken for the folder. */
export async function filledOnce(folder: string, fill: (folder: string) => Promise<void>): Promise<string> {
  if (existsSync(folder)) return folder;
  const partial = `${folder}.partial`;
  rmSync(partial, { recursive: true, force: true });
  mkdirSync(path.dirname(folder), { recursive: true });
  await fill(partial);
  renameSync(partial, folder);
  return folder;
}
