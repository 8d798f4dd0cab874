// usage: npm run faults:release [-- ROUNDS]
import { execa } from 'execa';
import { buildEverything } from './lib/build.ts';
import { debuggerObstacle } from './lib/debuggers.ts';
import { sandboxed, sandboxObstacle } from './lib/sandbox.ts';
import { installDebianPackages, RELEASE_TOOLS } from './lib/system-packages.ts';

const [rounds = '200'] = process.argv.slice(2);
if (!/^[1-9]\d*$/.test(rounds)) throw new Error(`"${rounds}" is not a number of rounds.`);

const noSandbox = process.platform === 'linux' ? await sandboxObstacle() : 'It runs only on Linux.';
if (noSandbox) throw new Error(`The fault run needs a private PTY pool. ${noSandbox}`);
await installDebianPackages(RELEASE_TOOLS);
const noDebugger = debuggerObstacle('gdb');
if (noDebugger) throw new Error(`The fault run needs gdb. ${noDebugger}`);

await buildEverything();
const play = sandboxed(['tsx', 'e2e/faults/release-run.ts', rounds]);
const { failed } = await execa(...play, { stdio: 'inherit', preferLocal: true, reject: false });
process.exitCode = failed ? 1 : 0;
