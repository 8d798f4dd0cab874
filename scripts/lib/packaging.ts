import { existsSync } from 'node:fs';
import path from 'node:path';
import { Arch, build, Platform, type Configuration } from 'electron-builder';
import { execa } from 'execa';
import { dependencies } from '../../package.json';
import { buildDeb } from './deb.ts';
import { ensureElectron, FALLBACK } from './electron-runtime.ts';
import { buildMacHelper } from './mac-helper.ts';
import { prepareSigning } from './mac-signing.ts';
import { SetupProblem } from './setup-problem.ts';
import { installDebianPackages, missingPrograms } from './system-packages.ts';

const isMac = process.platform === 'darwin';
const UNREACHABLE =
  /ENOTFOUND|EAI_AGAIN|ECONNREFUSED|ECONNRESET|ETIMEDOUT|ENETUNREACH|fetch failed|cannot resolve/;

/** Where the `dir` target leaves the app on Linux. */
export const UNPACKED = `release/${process.arch === 'x64' ? 'linux' : `linux-${process.arch}`}-unpacked`;

export const TARGETS = isMac ? ['dmg', 'zip'] : ['tar.gz', 'AppImage', 'deb'];

/** Builds each target from `dist`. One whose tools cannot be had is skipped, with the reason; any other failure throws. */
export async function buildPackages(targets: string[]): Promise<{ files: string[]; skipped: string[] }> {
  const config = await (isMac ? prepareMac() : prepareLinux());
  const files: string[] = [];
  const skipped: string[] = [];
  for (const target of targets) {
    if (target === 'deb' && (await missingPrograms(['dpkg-deb'])).length > 0) {
      skipped.push('deb: dpkg-deb is not installed');
      continue;
    }
    try {
      files.push(...(await buildTarget(target, config)));
    } catch (error) {
      if (!UNREACHABLE.test(String(error))) throw error;
      skipped.push(`${target}: its tools could not be downloaded`);
    }
  }
  return { files, skipped };
}

async function buildTarget(target: string, config: Configuration): Promise<string[]> {
  if (target === 'deb') {
    // electron-builder's own deb target needs a tool from GitHub.
    await buildTarget('dir', config);
    return [await buildDeb(UNPACKED, 'release', 'xz')];
  }
  const targets = isMac
    ? Platform.MAC.createTarget(target, Arch.universal)
    : Platform.LINUX.createTarget(target);
  return build({ targets, config, publish: 'never' });
}

async function prepareMac(): Promise<Configuration> {
  if (!(await buildMacHelper({ universal: true }))) throw new SetupProblem('A Mac package needs the helper.');
  // npm installs only this Mac's own SQLite binding.
  const bindings = ['arm64', 'x64'].map(
    (architecture) => `@libsql/darwin-${architecture}@${dependencies.libsql}`,
  );
  await execa('npm', ['install', '--no-save', '--force', '--ignore-scripts', ...bindings], {
    stdio: 'inherit',
  });
  return prepareSigning(process.env);
}

async function prepareLinux(): Promise<Configuration> {
  await installDebianPackages(['7zip']);
  if (existsSync('/usr/bin/7zz')) process.env.ELECTRON_BUILDER_7ZIP_PATH ??= '/usr/bin/7zz';
  // The default level takes minutes longer.
  process.env.ELECTRON_BUILDER_COMPRESSION_LEVEL ??= '5';
  const { executable, isFallback } = await ensureElectron();
  if (!isFallback) return {};
  console.warn(
    `These packages hold the fallback Electron ${FALLBACK.version}. They are for testing, not for release.`,
  );
  return { electronDist: path.dirname(executable), electronVersion: FALLBACK.version };
}
