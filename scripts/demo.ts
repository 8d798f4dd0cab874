import { fork } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { launch } from './lib/launch.ts';

// The demo has its own settings and state, and its scope lets it end nothing but the sample.
const folder = mkdtempSync(path.join(tmpdir(), 'honk-demo-'));
const config = path.join(folder, 'config.toml');
writeFileSync(config, '[pty]\nscan_interval_secs = 1\n[safety]\nallow_root = true\n');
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
  `A sample "gemini" (PID ${sample.pid}) is leaking terminals. End it from the dashboard; Ctrl-C stops the demo.`,
);

process.exit(
  await launch({ HONK_CONFIG: config, HONK_STATE_DIR: path.join(folder, 'state'), HONK_SCOPE: folder }),
);
