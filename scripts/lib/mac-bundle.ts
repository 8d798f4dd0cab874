import { constants, cpSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { execa } from 'execa';
import { build, parse, type PlistValue } from 'plist';
import { filledOnce } from './cache.ts';

/** Not the packaged app's id, so that `honk app` and that app's permissions never lead to a checkout. */
const IDENTITY = {
  CFBundleIdentifier: 'app.honk.Honk.dev',
  CFBundleName: 'Honk Dev',
  CFBundleDisplayName: 'Honk Dev',
};

/**
 * macOS lets an app notify only if its bundle is signed, and keeps the person's answer by its id. Electron's own has
 * no such signature, and an id that every project shares. So this gives the executable of a copy that has both, or
 * the stock one if no copy can be made.
 */
export async function inOwnBundle(executable: string): Promise<string> {
  const stock = path.resolve(executable, '../../..');
  // Inside Electron's package, so that it goes when another version is installed.
  const folder = path.resolve(stock, '../../honk-dev');
  const name = path.basename(stock);
  try {
    await filledOnce(folder, (partial) => copyAndSign(stock, path.join(partial, name)));
    return path.join(folder, name, path.relative(stock, executable));
  } catch (error) {
    console.warn((error as Error).message);
    console.warn('Electron could not be signed as Honk, so macOS may not show its notifications.');
    return executable;
  }
}

async function copyAndSign(stock: string, bundle: string): Promise<void> {
  console.log('Signing a copy of Electron, so that macOS lets it notify…');
  // A framework's links must stay relative, or they would lead out of the bundle and break its seal.
  cpSync(stock, bundle, { recursive: true, verbatimSymlinks: true, mode: constants.COPYFILE_FICLONE });
  const file = path.join(bundle, 'Contents/Info.plist');
  const info = parse(readFileSync(file, 'utf8')) as Record<string, PlistValue>;
  writeFileSync(file, build({ ...info, ...IDENTITY }));
  // codesign refuses a bundle with Finder's attributes, which iCloud Drive adds.
  await execa('xattr', ['-crs', bundle]);
  await execa('codesign', ['--force', '--deep', '--sign', '-', bundle]);
}
