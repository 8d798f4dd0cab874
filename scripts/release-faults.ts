// usage: npm run faults:release [-- ROUNDS]
import { buildEverything } from './lib/build.ts';
import { debuggerObstacle } from './lib/debuggers.ts';
import { playInSandbox, readRounds, requireSandbox } from './lib/fault-run.ts';
import { installDebianPackages, RELEASE_TOOLS } from './lib/system-packages.ts';

const rounds = readRounds();
await requireSandbox();
await installDebianPackages(RELEASE_TOOLS);
const noDebugger = debuggerObstacle('gdb');
if (noDebugger) throw new Error(`The fault run needs gdb. ${noDebugger}`);

await buildEverything();
await playInSandbox('e2e/faults/release-run.ts', rounds);
