import { existsSync } from 'node:fs';
import path from 'node:path';
import { Arch, build, Platform, type Configuration } from 'electron-builder';
import { execa } from 'execa';
import { dependencies } from '../../package.json';
import { ensureElectron, FALLBACK } from './electron-runtime.ts';
import { buildMacHelper } from './mac-helper.ts';
import { installDebianPackages } from './system-packages.ts';

const isMac = process.platform === 'darwin';
const UNREACHABLE =
  /ENOTFOUND|EAI_AGAIN|ECONNREFUSED|ECONNRESET|ETIMEDOUT|ENETUNREACH|fetch failed|cannot resolve/;

export const TARGETS = isMac ? ['dmg', 'zip'] : ['tar.gz', 'AppImage', 'deb'];

/** Builds each target from `dist`. One whose tools cannot be downloaded is skipped; any other failure throws. */
export async function buildPackages(targets: string[]): Promise<{ files: string[]; skipped: string[] }> {
  const config = await (isMac ? prepareMac() : prepareLinux());
  const files: string[] = [];
  const skipped: string[] = [];
  for (const target of targets) {
    const wanted = isMac
      ? Platform.MAC.createTarget(target, Arch.universal)
      : Platform.LINUX.createTarget(target);
    try {
      files.push(...(await build({ targets: wanted, config, publish: 'never' })));
    } catch (error) {
      if (!UNREACHABLE.test(String(error))) throw error;
      skipped.push(target);
    }
  }
  return { files, skipped };
}

async function prepareMac(): Promise<Configuration> {
  if (!(await buildMacHelper({ universal: true }))) throw new Error('A Mac package needs the helper.');
  // npm installs only this Mac's own SQLite binding.
  const bindings = ['arm64', 'x64'].map(
    (architecture) => `@libsql/darwin-${architecture}@${dependencies.libsql}`,
  );
  await execa('npm', ['install', '--no-save', '--force', '--ignore-scripts', ...bindings], {
    stdio: 'inherit',
  });
  // With a certificate, electron-builder signs; with Apple's credentials too, it notarises.
  return process.env.CSC_LINK || process.env.CSC_NAME
    ? {}
    : { mac: { identity: '-', hardenedRuntime: false, notarize: false } };
}

async function prepareLinux(): Promise<Configuration> {
  await installDebianPackages(['7zip']);
  if (existsSync('/usr/bin/7zz')) process.env.ELECTRON_BUILDER_7ZIP_PATH ??= '/usr/bin/7zz';
  // The default level takes minutes longer.
  process.env.ELECTRON_BUILDER_COMPRESSION_LEVEL ??= '5';
  // A deb has to name a home page, and the project's is wherever this clone came from.
  const { stdout: origin } = await execa('git', ['remote', 'get-url', 'origin'], { reject: false });
  const extraMetadata = { homepage: origin.replace(/\/\/[^/]*@/, '//') || 'file:///opt/Honk' };
  const { executable, isFallback } = await ensureElectron();
  if (!isFallback) return { extraMetadata };
  console.warn(
    `These packages hold the fallback Electron ${FALLBACK.version}. They are for testing, not for release.`,
  );
  return { extraMetadata, electronDist: path.dirname(executable), electronVersion: FALLBACK.version };
}
