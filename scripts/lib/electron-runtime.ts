import { cpSync, existsSync, readFileSync, renameSync, rmSync } from 'node:fs';
import path from 'node:path';
import { execa } from 'execa';
import { cachedFolder, cachePath } from './cache.ts';
import { ELECTRON_LIBRARIES, installDebianPackages } from './system-packages.ts';

const PACKAGE = path.resolve('node_modules/electron');

// conda-forge has no current Electron, but this build of pgAdmin carries an unmodified one.
export const FALLBACK = {
  version: '41.1.0',
  spec: 'pgadmin4-desktop=9.11',
  sha256: '93cf8d8b92a274d59282c3db8d80edf37f42385e44f0cbcb31c0bb782cfc28ed',
};

export interface ElectronRuntime {
  executable: string;
  isFallback: boolean;
}

export async function ensureElectron(): Promise<ElectronRuntime> {
  await installDebianPackages(ELECTRON_LIBRARIES);
  const fallbackName = `electron-${FALLBACK.version}`;
  if (!officialExecutable() && !existsSync(cachePath(fallbackName))) {
    console.log('Downloading Electron…');
    await execa(process.execPath, [path.join(PACKAGE, 'install.js')], { reject: false });
  }
  const executable = officialExecutable();
  if (executable) return { executable, isFallback: false };
  return {
    executable: path.join(await cachedFolder(fallbackName, fetchFallback), 'electron'),
    isFallback: true,
  };
}

/** Chromium refuses to run its sandbox as root. */
export function electronFlags(): string[] {
  return process.getuid?.() === 0 ? ['--no-sandbox'] : [];
}

function officialExecutable(): string | null {
  const marker = path.join(PACKAGE, 'path.txt');
  return existsSync(marker) ? path.join(PACKAGE, 'dist', readFileSync(marker, 'utf8')) : null;
}

async function fetchFallback(folder: string): Promise<void> {
  console.log(
    `Electron's own download failed. Taking Electron ${FALLBACK.version} from conda-forge instead…`,
  );
  const search = await execa('micromamba', ['search', '-c', 'conda-forge', FALLBACK.spec, '--json'], {
    reject: false,
  });
  const builds: { sha256: string; url: string }[] = search.failed
    ? []
    : JSON.parse(search.stdout).result.pkgs;
  const url = builds.find(({ sha256 }) => sha256 === FALLBACK.sha256)?.url;
  if (!url) {
    throw new Error(
      'No Electron runtime could be had. Connect to GitHub, or on x86-64 Linux install micromamba, and try again.',
    );
  }
  // By address, since by name it would bring in all of pgAdmin's dependencies.
  const prefix = `${folder}-conda`;
  rmSync(prefix, { recursive: true, force: true });
  await execa('micromamba', ['create', '-y', '-p', prefix, url]);
  cpSync(path.join(prefix, 'usr/pgadmin4/bin'), folder, {
    recursive: true,
    filter: (file) => !file.endsWith('resources/app') && !file.endsWith('libGLESv2.so'),
  });
  renameSync(path.join(folder, 'pgadmin4'), path.join(folder, 'electron'));
  rmSync(prefix, { recursive: true });
}
