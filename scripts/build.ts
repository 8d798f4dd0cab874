import { buildEverything } from './lib/build.ts';

await buildEverything();
