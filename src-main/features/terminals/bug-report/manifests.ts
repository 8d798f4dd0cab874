import path from 'node:path';
import { execa } from 'execa';
import * as z from 'zod';
import { MIB } from '../../../contract/units.ts';
import { ifPossible } from '../../../system/log.ts';
import { readUntrustedFile } from '../../../system/untrusted-file.ts';

/** Several times the largest real ones, which list an editor's every setting. */
const MAX_BYTES = 2 * MIB;
/** Far longer than converting one small file takes. */
const PLUTIL_LIMIT_MS = 5000;
/** What npm allows for a name. */
const MAX_NAME = 214;

const versionSchema = z.string().regex(/^[\w.+() -]{1,64}$/);
const packageSchema = z.object({ name: z.string().min(1).max(MAX_NAME), version: versionSchema });
export type Package = z.infer<typeof packageSchema>;

/** Null when the folder has no package.json that names a package and its version. */
export async function readPackage(folder: string): Promise<Package | null> {
  const file = path.join(folder, 'package.json');
  const bytes = await readUntrustedFile(file, MAX_BYTES);
  if (!bytes) return null;
  return packageSchema.safeParse(ifPossible(`read ${file}`, () => JSON.parse(bytes.toString()))).data ?? null;
}

export async function readBundleVersion(bundle: string, plutil = '/usr/bin/plutil'): Promise<string | null> {
  const file = path.join(bundle, 'Contents/Info.plist');
  const bytes = await readUntrustedFile(file, MAX_BYTES);
  if (!bytes) return null;
  const options = { input: bytes, timeout: PLUTIL_LIMIT_MS, maxBuffer: MAX_BYTES };
  const convert = async (): Promise<string> =>
    (await execa(plutil, ['-convert', 'xml1', '-o', '-', '-'], options)).stdout;
  const isBinary = bytes.toString().startsWith('bplist');
  const text = isBinary ? ((await ifPossible(`read ${file}`, convert)) ?? '') : bytes.toString();
  const version = /<key>CFBundleShortVersionString<\/key>\s*<string>([^<]*)</.exec(text)?.[1];
  return versionSchema.safeParse(version).data ?? null;
}
