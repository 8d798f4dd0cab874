import { existsSync, realpathSync } from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { version } from '../../package.json';

export const VERSION: string = version;

/** Whether something that runs is from before this Honk. */
export function isEarlierVersion(other: string): boolean {
  return other.localeCompare(VERSION, 'en', { numeric: true }) < 0;
}

/** For `-e` of the app's binary. The script is found at run time, since an AppImage is mounted somewhere new each time. */
export const RUN_PACKAGED_CLI =
  'import(url.pathToFileURL(process.resourcesPath + "/app.asar/dist/node/honk.js"))';

/** This module is two folders deep both as source and once built. */
const ROOT = lastingPathOf(path.join(path.dirname(fileURLToPath(import.meta.url)), '..', '..'));

/** Homebrew deletes a version's folder at the next upgrade, and keeps a link to the current one. */
export function lastingPathOf(file: string): string {
  const link = file.replace(/\/Cellar\/([^/]+)\/[^/]+\//, '/opt/$1/');
  const leadsHere = link !== file && existsSync(link) && realpathSync(link) === file;
  return leadsHere ? link : file;
}

/** A file that ships with Honk. */
export function installedFile(...segments: string[]): string {
  return path.join(ROOT, ...segments);
}

export function builtScript(name: string): string {
  return installedFile('dist', 'node', name);
}

/** Runs one of the build's other scripts in this process, and returns its exports. */
export function loadBuiltScript<Exports>(name: string): Exports {
  return createRequire(import.meta.url)(builtScript(name));
}

/** A file that other programs can open too: the packaged app keeps these beside its archive. */
export function unpackedFile(...segments: string[]): string {
  return installedFile(...segments).replace('/app.asar/', '/app.asar.unpacked/');
}

/** What starts the app again later. An AppImage's own binary is there only while it runs. */
export function appExecutable(): string {
  const { APPDIR: mountPoint, APPIMAGE: appImage } = process.env;
  const isInAppImage = mountPoint && process.execPath.startsWith(mountPoint);
  return isInAppImage ? (appImage ?? process.execPath) : process.execPath;
}
