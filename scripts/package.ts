import { buildEverything } from './lib/build.ts';
import { buildPackages, TARGETS } from './lib/packaging.ts';
import { exitOnSetupProblem } from './lib/setup-problem.ts';

await buildEverything();
const { files, skipped } = await buildPackages(TARGETS).catch(exitOnSetupProblem);
console.log();
for (const file of files) console.log(`Built ${file}`);
for (const reason of skipped) console.warn(`Skipped ${reason}.`);
console.log(
  process.platform === 'darwin'
    ? 'Packages for Linux are built on Linux.'
    : 'Packages for macOS are built on a Mac.',
);
// After a failed target, electron-builder leaves handles open.
process.exit(files.length > 0 ? 0 : 1);
