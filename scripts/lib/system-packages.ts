import { existsSync, readFileSync } from 'node:fs';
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
  'xdotool',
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

/** Installs what is missing when that needs no password, and otherwise prints the command. */
export async function installDebianPackages(names: string[]): Promise<void> {
  if (!existsSync('/usr/bin/apt-get')) return;
  const { stdout } = await execa('dpkg-query', ['-W', '-f', '${db:Status-Status} ${Package}\n']);
  const installed = new Set(stdout.split('\n'));
  const missing = names.filter(
    (name) => !installed.has(`installed ${name}`) && !installed.has(`installed ${name}t64`),
  );
  if (missing.length === 0) return;

  const isRoot = process.getuid?.() === 0;
  if (!isRoot && (await execa('sudo', ['-n', 'true'], { reject: false })).failed) {
    console.warn(
      `Some system packages are missing. Install them with:\n  sudo apt-get install ${missing.join(' ')}`,
    );
    return;
  }
  console.log(`Installing system packages: ${missing.join(' ')}`);
  const aptGet = [
    ...(isRoot ? [] : ['sudo', '-n']),
    'env',
    'DEBIAN_FRONTEND=noninteractive',
    'apt-get',
    '-qq',
  ];
  const run = execa({ stdout: 'ignore', stderr: 'inherit' });
  await run`${aptGet} update`;
  // One name that apt lacks would make it install none.
  const offered = await Promise.all(missing.map(offeredName));
  const lacking = missing.filter((_, index) => offered[index] === null);
  if (lacking.length > 0) console.warn(`This system offers no package named ${lacking.join(' or ')}.`);
  await run`${aptGet} install -y --no-install-recommends ${offered.filter((name) => name !== null)}`;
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
