import { ensureElectron } from './lib/electron-runtime.ts';
import { installDebianPackages, TEST_TOOLS } from './lib/system-packages.ts';

await installDebianPackages(TEST_TOOLS);
console.log(`Ready, with Electron at ${(await ensureElectron()).executable}`);
