import { buildEverything } from './lib/build.ts';
import { hasDisplay, launchApp, runCli } from './lib/launch.ts';
import { exitOnSetupProblem } from './lib/setup-problem.ts';

await buildEverything();
if (hasDisplay()) {
  process.exitCode = await launchApp().catch(exitOnSetupProblem);
} else {
  console.log('There is no display to show the app on, so here is `honk watchdog pty show` instead.\n');
  process.exitCode = await runCli(['watchdog', 'pty', 'show']);
}
