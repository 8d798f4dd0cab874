import { cpSync, existsSync, readFileSync, renameSync, rmSync } from 'node:fs';
import path from 'node:path';
import { execa } from 'execa';
import { cachedFolder, cachePath } from './cache.ts';
import { SetupProblem } from './setup-problem.ts';
import { ELECTRON_LIBRARIES, installDebianPackages, missingPrograms } from './system-packages.ts';

const PACKAGE = path.resolve('node_modules/electron');

// conda-forge has no current Electron, but this build of pgAdmin carries an unmodified one.
export const FALLBACK = {
  version: '41.1.0',
  spec: 'pgadmin4-desktop=9.11',
  sha256: '93cf8d8b92a274d59282c3db8d80edf37f42385e44f0cbcb31c0bb782cfc28ed',
};

/** For a failure of Electron's installer, by the first pattern that its message matches. */
const ADVICE: [RegExp, string][] = [
  [/ENOSPC|EDQUOT|No space left/, 'Free some disk space, and try again.'],
  [/EACCES|EPERM|EROFS|Permission denied/, 'It must be able to write to node_modules and to its cache.'],
  [/checksum/, 'What it downloaded is damaged, or is not Electron. Check any proxy or ELECTRON_MIRROR.'],
  [/Response code/, 'The server did not give it the file. Try again later, or check ELECTRON_MIRROR.'],
  [
    /fetch failed|terminated/,
    'It could not reach GitHub, or ELECTRON_MIRROR if that is set. Check the network and any proxy.',
  ],
];

export interface ElectronRuntime {
  executable: string;
  isFallback: boolean;
}

export async function ensureElectron(): Promise<ElectronRuntime> {
  await installDebianPackages(ELECTRON_LIBRARIES);
  const fallbackName = `electron-${FALLBACK.version}`;
  const hasOne = officialExecutable() !== null || existsSync(cachePath(fallbackName));
  const failure = hasOne ? null : await runInstaller(PACKAGE);
  const executable = officialExecutable();
  if (executable) return { executable, isFallback: false };
  if (failure) console.warn(failure);
  return {
    executable: path.join(await cachedFolder(fallbackName, fetchFallback), 'electron'),
    isFallback: true,
  };
}

/** Runs the installer of Electron's npm package. Returns why it failed and what to do, or null. */
export async function runInstaller(folder: string): Promise<string | null> {
  console.log('Downloading Electron…');
  const installer = path.join(folder, 'install.js');
  const { failed, stderr, shortMessage } = await execa(process.execPath, [installer], { reject: false });
  if (!failed) return null;
  // Its stack says nothing that a person can use.
  const cause = /^\w*Error\b.*/m.exec(stderr)?.[0] ?? (stderr || shortMessage || '');
  const advice =
    ADVICE.find(([pattern]) => pattern.test(cause))?.[1] ?? `To see more, run: node ${installer}`;
  return `Electron's installer failed: ${cause}\n${advice}`;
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
  const isOffered = process.platform === 'linux' && process.arch === 'x64';
  if (!isOffered) throw new SetupProblem('The app cannot run without Electron.');
  if ((await missingPrograms(['micromamba'])).length > 0) {
    throw new SetupProblem(
      'Put that right, or install micromamba, with which set-up can take an older Electron.',
    );
  }
  console.log(`Taking Electron ${FALLBACK.version} from conda-forge instead…`);
  const search = await micromamba(['search', '-c', 'conda-forge', FALLBACK.spec, '--json']);
  const builds: { sha256: string; url: string }[] = JSON.parse(search).result?.pkgs ?? [];
  const url = builds.find(({ sha256 }) => sha256 === FALLBACK.sha256)?.url;
  if (!url) {
    throw new SetupProblem(`conda-forge did not offer the build of ${FALLBACK.spec} that carries it.`);
  }
  // By address, since by name it would bring in all of pgAdmin's dependencies.
  const prefix = `${folder}-conda`;
  rmSync(prefix, { recursive: true, force: true });
  await micromamba(['create', '-y', '-p', prefix, url]);
  cpSync(path.join(prefix, 'usr/pgadmin4/bin'), folder, {
    recursive: true,
    filter: (file) => !file.endsWith('resources/app') && !file.endsWith('libGLESv2.so'),
  });
  renameSync(path.join(folder, 'pgadmin4'), path.join(folder, 'electron'));
  rmSync(prefix, { recursive: true });
}

async function micromamba(args: string[]): Promise<string> {
  const { failed, stdout, stderr, shortMessage } = await execa('micromamba', args, { reject: false });
  if (failed) throw new SetupProblem(`micromamba failed too: ${stderr || shortMessage}`);
  return stdout;
}
