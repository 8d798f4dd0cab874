import { cpSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { execa } from 'execa';
import { buildPackages } from './packaging.ts';

/** Installs Honk outside the checkout in each way that a user can, and gives `use` the folder. */
export async function withTrialInstalls(use: (folder: string) => Promise<void>): Promise<void> {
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
      const unpacked = process.arch === 'x64' ? 'linux-unpacked' : `linux-${process.arch}-unpacked`;
      cpSync(`release/${unpacked}`, `${folder}/the app`, { recursive: true });
    }
    await use(folder);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
