// usage: npm run pictures
// Retakes docs/images from the real app, on a sample machine with a virtual desktop.
import { execa } from 'execa';
import { buildEverything } from './lib/build.ts';
import { ensureElectron } from './lib/electron-runtime.ts';
import { asWholeMachine, sandboxObstacle } from './lib/sandbox.ts';
import { exitOnSetupProblem } from './lib/setup-problem.ts';
import { installDebianPackages, TEST_TOOLS } from './lib/system-packages.ts';

const obstacle = process.platform === 'linux' ? await sandboxObstacle() : 'it is only for Linux.';
if (obstacle) {
  console.error(`The pictures are taken in a sandbox, and none could be made: ${obstacle}`);
  process.exit(1);
}
await installDebianPackages(TEST_TOOLS);
const { executable } = await ensureElectron().catch(exitOnSetupProblem);
await buildEverything();

const { failed } = await execa(...asWholeMachine(['playwright', 'test', '--project=pictures']), {
  env: {
    HONK_TEST_ELECTRON: executable,
    PWTEST_CACHE_DIR: `${process.cwd()}/node_modules/.cache/playwright`,
  },
  stdio: 'inherit',
  reject: false,
});
process.exit(failed ? 1 : 0);
