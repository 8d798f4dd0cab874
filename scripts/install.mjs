// Installs the npm packages when the lock file has changed. It runs first, so it can use none of them.
import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';

const stamp = 'node_modules/.installed-lock';
const wanted = createHash('sha256').update(readFileSync('package-lock.json')).digest('hex');

if (!existsSync(stamp) || readFileSync(stamp, 'utf8') !== wanted) {
  console.log('Installing npm packages…');
  // Every native module ships prebuilt, so no package needs its install script.
  const flags = ['--include=dev', '--ignore-scripts', '--loglevel=error'];
  const { status } = spawnSync('npm', ['ci', ...flags], { stdio: 'inherit' });
  if (status !== 0) process.exit(status ?? 1);
  writeFileSync(stamp, wanted);
}
