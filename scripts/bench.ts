// usage: npm run bench [-- [--runs N] PART...]
import { execa } from 'execa';
import { buildEverything } from './lib/build.ts';
import { ensureElectron } from './lib/electron-runtime.ts';
import { sandboxed, sandboxObstacle } from './lib/sandbox.ts';
import { installDebianPackages, TEST_TOOLS } from './lib/system-packages.ts';

const obstacle = process.platform === 'linux' ? await sandboxObstacle() : 'It runs only on Linux.';
if (obstacle) throw new Error(`The benchmark needs a private PTY pool. ${obstacle}`);

await installDebianPackages(TEST_TOOLS);
const env = { HONK_TEST_ELECTRON: (await ensureElectron()).executable };
await buildEverything();
const measure = sandboxed(['tsx', 'bench/measure.ts', ...process.argv.slice(2)]);
process.exitCode = (
  await execa(...measure, { env, stdio: 'inherit', preferLocal: true, reject: false })
).exitCode;
