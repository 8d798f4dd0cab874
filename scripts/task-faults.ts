// usage: npm run faults:tasks [-- KILLS]
import { buildEverything } from './lib/build.ts';
import { playInSandbox, readRounds, requireSandbox } from './lib/fault-run.ts';

const kills = readRounds();
await requireSandbox();
await buildEverything();
await playInSandbox('e2e/faults/tasks-run.ts', kills);
