// usage: npm run release:build [-- --trial]
// Builds this system's share of a release. A trial builds what it can, with any Electron, and the npm package too.
import { copyFileSync, mkdirSync, rmSync } from 'node:fs';
import path from 'node:path';
import { parseArgs } from 'node:util';
import { execa } from 'execa';
import { buildEverything } from '../lib/build.ts';
import { ensureElectron } from '../lib/electron-runtime.ts';
import { buildPackages } from '../lib/packaging.ts';
import { exitOnSetupProblem, SetupProblem } from '../lib/setup-problem.ts';
import { ASSET_FOLDER, packagesAmong } from './assets.ts';

const isMac = process.platform === 'darwin';
const { values: flags } = parseArgs({ options: { trial: { type: 'boolean', default: false } } });

await buildShare(flags.trial).catch(exitOnSetupProblem);
// electron-builder leaves handles open.
process.exit(0);

async function buildShare(isTrial: boolean): Promise<void> {
  const { isFallback } = await ensureElectron();
  if (isFallback && !isTrial) throw new SetupProblem('A release cannot be built with the fallback Electron.');
  rmSync(ASSET_FOLDER, { recursive: true, force: true });
  mkdirSync(ASSET_FOLDER, { recursive: true });

  await buildEverything();
  const { files, skipped } = await buildPackages(isMac ? ['dmg'] : ['deb', 'AppImage']);
  for (const reason of skipped) console.warn(`Skipped ${reason}.`);
  if (skipped.length > 0 && !isTrial) throw new SetupProblem('A release needs every package.');
  for (const file of packagesAmong(files)) copyFileSync(file, path.join(ASSET_FOLDER, path.basename(file)));

  // Only a Mac can build the helper, without which the command could not see a Mac's hung apps.
  if (isMac || isTrial) await packForNpm();
  console.log(`The packages are in ${ASSET_FOLDER}.`);
}

/** Packing builds `dist` again, which would otherwise leave a helper for this Mac's processor alone. */
async function packForNpm(): Promise<void> {
  const npm = execa({ stdio: 'inherit', env: { HONK_BUILD_UNIVERSAL: '1' } });
  await npm`npm pack --loglevel=warn --pack-destination ${ASSET_FOLDER}`;
  if (isMac) await execa`lipo dist/native/honk-helper -verify_arch arm64 x86_64`;
}
