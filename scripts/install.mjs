// Installs the npm packages when the lock file has changed. It runs first, so it can use none of them.
// With --app-only it leaves out those in tools/package.json.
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

// Electron's installer and the bundler both need to `require` ES modules.
if (!process.features.require_module) {
  console.error(
    `Building Honk needs Node 22.12 or later, or a Node 20 from 20.19. This is ${process.versions.node}.`,
  );
  process.exit(1);
}

const stampFile = 'node_modules/.installed-lock';
const stamp = existsSync(stampFile) ? readFileSync(stampFile, 'utf8') : '';
const everything = createHash('sha256').update(readFileSync('package-lock.json')).digest('hex');
const appOnly = `${everything} without tools`;
const wanted = process.argv.includes('--app-only') ? appOnly : everything;
if (stamp === everything || stamp === wanted) process.exit(0);

// npm has just installed them itself, unless it is preparing a global install from git.
const isFresh = process.env.npm_lifecycle_event === 'prepare' && existsSync('node_modules/.bin/vitest');
if (!isFresh) {
  console.error('Installing npm packages…');
  // `ci` would first delete Electron, which may be running.
  const verb = stamp === appOnly ? ['install', '--no-save'] : ['ci'];
  // Every native module ships prebuilt, so no package needs its install script.
  const flags = ['--include=dev', '--ignore-scripts', '--global=false', '--prefix=.', '--loglevel=error'];
  if (wanted === appOnly) flags.push('--workspaces=false');
  const { status, error } = spawnSync('npm', [...verb, ...flags], { stdio: ['ignore', 2, 2] });
  if (error) console.error(`npm could not be run: ${error.message}`);
  if (status !== 0) process.exit(status ?? 1);
}
writeFileSync(stampFile, wanted);
