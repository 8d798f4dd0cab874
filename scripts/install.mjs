// Installs the npm packages when the lock file has changed. It runs first, so it can use none of them.
import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';

// Without the flag, npm links the global command to a temporary clone, deletes that, and reports success.
const {
  npm_config_global: isGlobal,
  npm_config_install_links: copies,
  _PACOTE_NO_PREPARE_: fromGit,
} = process.env;
if (fromGit && isGlobal === 'true' && copies !== 'true') {
  console.error('To install Honk globally from git, add a flag: npm install --global --install-links URL');
  process.exit(1);
}

const stamp = 'node_modules/.installed-lock';
const wanted = createHash('sha256').update(readFileSync('package-lock.json')).digest('hex');
const isCurrent = existsSync(stamp) && readFileSync(stamp, 'utf8') === wanted;
// npm has just installed them itself, unless it is preparing a global install from git.
const isFresh = process.env.npm_lifecycle_event === 'prepare' && existsSync('node_modules/.bin/tsx');

if (!isCurrent && !isFresh) {
  console.error('Installing npm packages…');
  // Every native module ships prebuilt, so no package needs its install script.
  const flags = ['--include=dev', '--ignore-scripts', '--global=false', '--prefix=.', '--loglevel=error'];
  const { status } = spawnSync('npm', ['ci', ...flags], { stdio: ['ignore', 2, 2] });
  if (status !== 0) process.exit(status ?? 1);
}
writeFileSync(stamp, wanted);
