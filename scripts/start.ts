import { launch } from './lib/launch.ts';

process.exitCode = await launch();
