import { fork } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { buildEverything } from './lib/build.ts';
import { hasDisplay, launchApp, runCli } from './lib/launch.ts';
import { exitOnSetupProblem } from './lib/setup-problem.ts';
import { leaveServer } from './sample/leave-server.ts';

interface Progress {
  step: number;
  terminals: number;
}

/** The sample takes ten a second. */
const STEPS_PER_LINE = 10;
/** Long enough to see that it goes on. */
const STEPS_AFTERWARDS = 30;

await buildEverything();

// The demo has its own settings and state, and its scope lets it touch nothing but the samples.
const folder = mkdtempSync(path.join(tmpdir(), 'honk-demo-'));
const env = {
  HONK_CONFIG: path.join(folder, 'config.toml'),
  HONK_STATE_DIR: path.join(folder, 'state'),
  HONK_SCOPE: folder,
};
writeFileSync(env.HONK_CONFIG, '[pty]\nscan_interval_secs = 1\n[safety]\nallow_root = true\n');
process.on('exit', () => rmSync(folder, { recursive: true, force: true }));
process.on('SIGINT', () => process.exit(130));

const sample = fork(path.resolve('scripts/sample/gemini'), {
  cwd: folder,
  execArgv: [],
  stdio: 'ignore',
  detached: true,
});
await once(sample, 'message');
console.log(
  `A sample "gemini" (PID ${sample.pid}) is at work, and leaking terminals. Ctrl-C stops the demo.`,
);
sample.on('message', ({ step, terminals }: Progress) => {
  if (step % STEPS_PER_LINE === 0) console.log(`  gemini is at step ${step}; terminals taken: ${terminals}`);
});
sample.on('exit', () => console.log('  gemini has ended.'));

const port = await leaveServer(path.join(folder, 'shop'), () => console.log('  The dev server has ended.'));
console.log(`A sample "claude" has quit, and has left a dev server at http://127.0.0.1:${port}.`);

if (hasDisplay()) {
  console.log(
    'Free gemini’s terminals from the dashboard, and see it carry on here. The server is under Leftovers.',
  );
  process.exit(await launchApp(env).catch(exitOnSetupProblem));
}

console.log('There is no display to show the app on, so here is `honk watchdog pty release` instead.');
const exitCode = await runCli(['watchdog', 'pty', 'release', '--yes'], env);
for (let step = 0; step < STEPS_AFTERWARDS; step++) await once(sample, 'message');
console.log(`And here is \`honk watchdog leftovers clean --port ${port}\`.`);
const cleanCode = await runCli(['watchdog', 'leftovers', 'clean', '--port', String(port), '--yes'], env);
process.exit(exitCode || cleanCode);
