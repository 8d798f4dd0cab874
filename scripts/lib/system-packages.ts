import { existsSync, readFileSync } from 'node:fs';
import { setTimeout as delay } from 'node:timers/promises';
import { execa } from 'execa';

// Newer Debian and Ubuntu releases add "t64" to some of these names.
export const ELECTRON_LIBRARIES = ['libgtk-3-0', 'libnss3', 'libasound2', 'libgbm1', 'libnotify4'];
/** The C library's package has its static build too. */
export const RELEASE_TOOLS = ['gdb', 'lldb', 'python3', 'gcc', 'libc6-dev'];
export const TEST_TOOLS = [
  'xvfb',
  'xauth',
  'openbox',
  'dunst',
  'trayer',
  'xdotool',
  'dbus-x11',
  'fonts-inter',
  'tmux',
  'libnotify-bin',
  'zenity',
  'sway',
  'grim',
  'wtype',
  'git',
  'vim',
  'less',
  'curl',
  'screen',
  'expect',
  'socat',
  'procps',
  'lsof',
  'zsh',
  'fish',
  'tcsh',
  'systemd', // For systemd-analyze, which checks the service's unit.
  'openssh-client',
  'iproute2',
  // Ubuntu has no such debs, and asking for them there would update the package lists at every run.
  ...(isLikeUbuntu() ? [] : ['chromium', 'chromium-headless-shell']),
  ...RELEASE_TOOLS,
];

/** Long enough for the day's automatic updates, which hold apt's locks just after a boot. */
const LOCK_WAIT_MS = 120_000;
const LOCK_RETRY_MS = 1000;
const LOCK_IS_HELD = /^E: Could not get lock/m;

/**
 * Installs what is missing when that needs no password. Where it cannot, it says why and prints the command, and the
 * caller may go on without. Returns false then.
 */
export async function installDebianPackages(names: string[], lockWaitMs = LOCK_WAIT_MS): Promise<boolean> {
  if (!existsSync('/usr/bin/apt-get')) return true;
  const { stdout } = await execa('dpkg-query', ['-W', '-f', '${db:Status-Status} ${Package}\n']);
  const installed = new Set(stdout.split('\n'));
  const missing = names.filter(
    (name) => !installed.has(`installed ${name}`) && !installed.has(`installed ${name}t64`),
  );
  if (missing.length === 0) return true;

  const obstacle = await install(missing, performance.now() + lockWaitMs);
  if (obstacle === null) return true;
  const byHand = await Promise.all(missing.map(async (name) => (await offeredName(name)) ?? name));
  console.warn(`Some system packages are missing, since ${obstacle}`);
  console.warn(`Install them with:\n  sudo apt-get install ${byHand.join(' ')}`);
  return false;
}

/** Returns why it could not, or null. */
async function install(names: string[], deadline: number): Promise<string | null> {
  if (!isRoot() && (await execa('sudo', ['-n', 'true'], { reject: false })).failed) {
    return 'installing them needs root.';
  }
  console.log(`Installing system packages: ${names.join(' ')}`);
  // One broken source fails the update, and the lists that are there may do.
  const staleness = await aptGet(['update'], deadline);
  if (staleness) console.warn(`The lists of packages may be out of date, since ${staleness}`);

  // One name that apt lacks would make it install none.
  const offered = await Promise.all(names.map(offeredName));
  const lacking = names.filter((_, index) => offered[index] === null);
  if (lacking.length > 0 && staleness) return 'the lists could not be updated.';
  if (lacking.length > 0) console.warn(`This system offers no package named ${lacking.join(' or ')}.`);
  const wanted = offered.filter((name) => name !== null);
  return aptGet(['install', '-y', '--no-install-recommends', ...wanted], deadline);
}

/** Returns why it failed, or null. apt's own option to wait does not cover the lock that `update` takes. */
async function aptGet(args: string[], deadline: number): Promise<string | null> {
  const asRoot = isRoot() ? [] : ['sudo', '-n'];
  const command = [...asRoot, 'env', 'DEBIAN_FRONTEND=noninteractive', 'LC_ALL=C', 'apt-get', '-qq', ...args];
  for (let attempt = 0; ; attempt++) {
    const { failed, stderr, shortMessage } = await execa({ stdout: 'ignore', reject: false })`${command}`;
    if (!failed) return null;
    if (!LOCK_IS_HELD.test(stderr)) return `apt-get failed:\n${stderr || shortMessage}`;
    if (performance.now() >= deadline) return `another program is still using apt:\n${stderr}`;
    if (attempt === 0) console.log('Another program is using apt. Waiting for it…');
    await delay(LOCK_RETRY_MS);
  }
}

function isRoot(): boolean {
  return process.getuid?.() === 0;
}

async function offeredName(name: string): Promise<string | null> {
  for (const each of [`${name}t64`, name]) {
    const { stdout } = await execa('apt-cache', ['policy', each], { env: { LC_ALL: 'C' } });
    if (/Candidate: \d/.test(stdout)) return each;
  }
  return null;
}

function isLikeUbuntu(): boolean {
  const release = existsSync('/etc/os-release') ? readFileSync('/etc/os-release', 'utf8') : '';
  return /^ID(_LIKE)?=.*\bubuntu\b/m.test(release);
}

export async function missingPrograms(names: string[]): Promise<string[]> {
  const lookups = await Promise.all(
    names.map((name) => execa('sh', ['-c', 'command -v "$0"', name], { reject: false })),
  );
  return names.filter((_, index) => lookups[index]?.failed);
}
