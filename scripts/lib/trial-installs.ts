import { cpSync, mkdtempSync, renameSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { execa } from 'execa';
import { buildDeb } from './deb.ts';
import { buildPackages, UNPACKED } from './packaging.ts';
import { missingPrograms } from './system-packages.ts';

/** Installs Honk outside the checkout in each way that a user can, and gives `use` the folder. */
export async function withTrialInstalls(
  notRun: string[],
  use: (folder: string) => Promise<void>,
): Promise<void> {
  const folder = mkdtempSync(`${tmpdir()}/honk-installs-`);
  const npm = execa({ stderr: 'inherit', env: { npm_config_loglevel: 'error' } });
  try {
    const tarball = (await npm`npm pack --pack-destination ${folder}`).stdout.split('\n').at(-1);
    // The git URL installs the last commit, not the working tree.
    const sources = { pack: `${folder}/${tarball}`, git: `git+file://${process.cwd()}` };
    for (const [name, source] of Object.entries(sources)) {
      const prefix = `${folder}/${name}`;
      await npm({ cwd: folder })`npm install --global --install-links --prefix ${prefix} ${source}`;
    }
    if (process.platform === 'linux') {
      await buildPackages(['dir']);
      cpSync(UNPACKED, `${folder}/the app`, { recursive: true });
      await unpackDeb(folder, notRun);
    }
    await use(folder);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

/** Installing it takes root and a system of its own, which is `npm run test:deb`. */
async function unpackDeb(folder: string, notRun: string[]): Promise<void> {
  if ((await missingPrograms(['dpkg-deb'])).length > 0) {
    notRun.push('The tests of the deb. Install dpkg.');
    return;
  }
  const deb = await buildDeb(UNPACKED, folder, 'none');
  await execa`dpkg-deb --extract ${deb} ${folder}/deb`;
  renameSync(deb, `${folder}/honk.deb`);
}
