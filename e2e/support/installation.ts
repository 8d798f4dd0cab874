import { cpSync, rmSync, symlinkSync } from 'node:fs';
import { ROOT } from './scene.ts';

/** Gives the scene a copy of Honk of its own, which a test may remove and install again under running processes. */
export function installCopy(scene) {
  const folder = `${scene.home}/installed`;
  const remove = () => rmSync(folder, { recursive: true, force: true });
  const install = () => {
    for (const name of ['dist', 'assets', 'package.json']) {
      cpSync(`${ROOT}/${name}`, `${folder}/${name}`, { recursive: true });
    }
    symlinkSync(`${ROOT}/node_modules`, `${folder}/node_modules`);
  };
  install();
  const original = scene.cli;
  scene.cli = [process.execPath, `${folder}/dist/node/honk.js`];
  return {
    appScript: `${folder}/dist/node/honk-app.js`,
    /** From here on the scene's commands are those of the checkout, as a newer Honk's would be. */
    remove() {
      remove();
      scene.cli = original;
    },
    install,
  };
}
