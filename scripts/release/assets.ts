import { createHash } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { pipeline } from 'node:stream/promises';

/** Where each system's build leaves its packages, and the draft takes them from. */
export const ASSET_FOLDER = 'release/assets';

/** By the ending of their names. The last is the npm package. */
const KINDS = ['.dmg', '.deb', '.AppImage', '.tgz'];

export function packagesAmong(names: string[]): string[] {
  return names.filter((name) => KINDS.some((kind) => name.endsWith(kind))).toSorted();
}

export function missingKinds(names: string[]): string[] {
  return KINDS.filter((kind) => !names.some((name) => name.endsWith(kind)));
}

export async function sha256Of(file: string): Promise<string> {
  const hash = createHash('sha256');
  await pipeline(createReadStream(file), hash);
  return hash.digest('hex');
}
