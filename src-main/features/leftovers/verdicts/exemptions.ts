import type { ByProcess, Sockets, Streams } from '../../../core/processes/details.ts';
import type { ObservedProcess } from '../../../core/processes/observation.ts';
import { ruleMatcher } from '../../../core/processes/patterns.ts';
import type { Program } from '../../../core/processes/programs.ts';
import type { Scan } from '../../../core/processes/scan.ts';
import { rememberBy } from '../../../system/remember.ts';
import { isShellInUse } from '../origins/attribution.ts';
import type { Candidate } from './candidates.ts';

// Whoever first needs one of these starts it, and everyone after that uses it too.
const KEY_AGENTS =
  'ssh-agent gpg-agent dirmngr keyboxd scdaemon gnome-keyring-daemon git-credential-cache--daemon';
const BUILD_DAEMONS = `
  watchman eslint_d core_d prettierd dmypy sccache buck2d* bazel* mvnd adb VBCSCompiler git-fsmonitor--daemon`;
const DESKTOP_HELPERS = `
  dbus-daemon dbus-launch at-spi* xdg-desktop-portal* pipewire pulseaudio xclip xsel wl-copy
  chrome_crashpad_handler crashhelper`;
const MACHINES = 'limactl colima gvproxy vfkit qemu-system-* rootlesskit slirp4netns pasta catatonit';
const SHARED_NAMES = [KEY_AGENTS, BUILD_DAEMONS, DESKTOP_HELPERS, MACHINES].flatMap(wordsIn);

/** The same, for those that only their command line tells from an ordinary run of their program. */
const SHARED_COMMANDS = [
  /\borg\.gradle\.launcher\.daemon\b|\bKotlinCompileDaemon\b|\bmvnd\.daemon\b|\bbloop\.BloopServer\b/,
  /\bMSBuild\.dll\b.*nodemode|\bVBCSCompiler\.dll\b/,
  /\/nx\/.*\/daemon\/server\/start\.js|\bturbo\b.* daemon\b/,
  /^\S*git .*\b(fsmonitor|credential-cache)--daemon\b/,
  /^ssh: .* \[mux\]|^PM2 .*God Daemon/,
];

const BROWSER_NAMES = wordsIn(`
  chrome chromium chromium-browser google-chrome* msedge microsoft-edge* brave brave-browser* opera vivaldi*
  firefox firefox-bin firefox-esr librewolf epiphany`);
/** Builds of Chromium that cannot open a window, with or without the flag. Playwright and Puppeteer use them. */
const WINDOWLESS_NAMES = wordsIn('chrome-headless-shell chromium-headless-shell headless_shell');
const HEADLESS = /^--?headless(=|$)/;

const matchesShared = ruleMatcher(SHARED_NAMES);
const matchesBrowser = ruleMatcher(BROWSER_NAMES);
const matchesWindowless = ruleMatcher(WINDOWLESS_NAMES);
const traitsOf = rememberBy(
  (program: Program) => program,
  ({ aliases }) => ({
    isShared: matchesShared(aliases),
    isBrowser: matchesBrowser(aliases),
    isWindowless: matchesWindowless(aliases),
  }),
);

/** A process that keeps a whole tree from being a leftover. */
export interface Exemption {
  member: ObservedProcess;
  what: 'host' | 'agent' | 'window' | 'shared' | 'shell' | 'parent';
}

/** The members come with each parent before its children. `isLive` is for other agents, and what is theirs. */
export function findExemption(
  scan: Scan,
  members: ObservedProcess[],
  sockets: ByProcess<Sockets>,
  isLive: (member: ObservedProcess) => boolean,
): Exemption | null {
  const headlessPids = new Set<number>();
  for (const member of members) {
    const program = scan.label(member);
    const { isShared, isBrowser, isWindowless } = traitsOf(program);
    if (program.kind === 'host') return { member, what: 'host' };
    if (isLive(member)) return { member, what: 'agent' };
    if (isShared || hasSharedCommand(member)) return { member, what: 'shared' };

    const isApp = isBrowser || program.desktopApp !== null;
    const hasFlag = isApp && member.argv.some(isHeadlessFlag);
    // A browser's helpers lack its flag, and may ask the display about the graphics card.
    const isHeadless = isWindowless || hasFlag || headlessPids.has(member.parentPid);
    if (isHeadless) headlessPids.add(member.pid);
    else if (isApp || sockets.get(member)?.usesDisplay) return { member, what: 'window' };
  }
  return null;
}

/** A sign that someone is at the other end: a shell on an open terminal, or a parent that feeds the root. */
export function findUser(
  { tree }: Scan,
  { root, members, origin, stranded }: Candidate,
  streams: ByProcess<Streams>,
): Exemption | null {
  // An agent's own shells are judged with it.
  if (stranded) return null;
  const shell = members.find(isShellInUse);
  if (shell) return { member: shell, what: 'shell' };
  // Only Honk sets a task's mark, so that parent cannot be an agent which Honk does not know.
  if (origin.worktree !== null) return null;
  const parent = tree.get(root.parentPid);
  const isFed = parent !== undefined && streams.get(root)?.feeders.includes(parent.pid);
  return isFed ? { member: parent, what: 'parent' } : null;
}

function hasSharedCommand({ argv }: ObservedProcess): boolean {
  const command = argv.join(' ');
  return SHARED_COMMANDS.some((pattern) => pattern.test(command));
}

function isHeadlessFlag(argument: string): boolean {
  return HEADLESS.test(argument);
}

function wordsIn(text: string): string[] {
  return text.trim().split(/\s+/);
}
