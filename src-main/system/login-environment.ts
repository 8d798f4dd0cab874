import { existsSync } from 'node:fs';
import { userInfo } from 'node:os';
import { stripVTControlCharacters } from 'node:util';
import { logFailure } from './log.ts';
import { runWithin } from './run-within.ts';

/** A profile with several version managers takes a few seconds. One that takes longer waits for something. */
const TIME_LIMIT_MS = 10_000;
/** Sets the variables apart from whatever the profile prints. */
const MARK = 'HONK-ENVIRONMENT-MARK';
/** It means the same in fish, csh and Nushell. */
const PRINT_VARIABLES = `echo ${MARK}; /usr/bin/env; echo ${MARK}`;
/** Oh My Zsh would otherwise offer an update, or start tmux. */
const UNATTENDED = {
  DISABLE_AUTO_UPDATE: 'true',
  ZSH_TMUX_AUTOSTART: 'false',
  ZSH_TMUX_AUTOSTARTED: 'true',
};

export interface Login {
  env: NodeJS.ProcessEnv;
  /** The shell gave none, so these are Honk's own. */
  hasFailed: boolean;
}

let source: () => Promise<Login> = askHere;
let login: Promise<Login> | undefined;

/** For a worker thread, which would otherwise run the profile a second time. */
export function takeLoginFrom(other: () => Promise<Login>): void {
  source = other;
}

export function readLogin(): Promise<Login> {
  login ??= source();
  return login;
}

/** An app started from the desktop has almost no PATH; this is what the user's terminal would have. */
export async function loginEnvironment(): Promise<NodeJS.ProcessEnv> {
  return (await readLogin()).env;
}

async function askHere(): Promise<Login> {
  const own = process.platform === 'darwin' ? withLanguage(process.env) : process.env;
  const env = await askLoginShell(own);
  return { env: { ...env }, hasFailed: env === own };
}

/** Gives `own` back when the shell fails, or does not answer in time. */
export async function askLoginShell(
  own: NodeJS.ProcessEnv,
  limitMs: number = TIME_LIMIT_MS,
): Promise<NodeJS.ProcessEnv> {
  try {
    const shell = own.SHELL || userInfo().shell || '/bin/sh';
    // csh takes -l only by itself, and most of its set-up is in the file that -i reads.
    const flags = shell.endsWith('csh') ? '-ic' : '-ilc';
    const { stdout, exitCode } = await runWithin(shell, [flags, PRINT_VARIABLES], {
      limitMs,
      env: { ...own, ...UNATTENDED },
      // With no terminal and no input, a question in the profile fails at once.
      detached: true,
      isWhole: (printed) => findListing(printed) !== null,
    });
    const listing = findListing(stdout);
    if (listing === null) throw new Error(`${shell} exited with ${exitCode} before it printed them.`);
    return parseVariables(listing);
  } catch (error) {
    logFailure('could not read the login shell’s variables', error);
    return own;
  }
}

/** On macOS it is the terminal that sets LANG. Without it, programs take their text for ASCII. */
export function withLanguage(
  env: NodeJS.ProcessEnv,
  preferred: string = Intl.DateTimeFormat().resolvedOptions().locale,
  localesFolder = '/usr/share/locale',
): NodeJS.ProcessEnv {
  if (env.LANG || env.LC_CTYPE || env.LC_ALL) return env;
  const { language, region } = new Intl.Locale(preferred).maximize();
  const name = `${language}_${region}.UTF-8`;
  return { ...env, LANG: existsSync(`${localesFolder}/${name}`) ? name : 'en_US.UTF-8' };
}

/** A variable may quote the command, and so the mark, but never with a line break after it and before it. */
function findListing(printed: string): string | null {
  const text = stripVTControlCharacters(printed);
  return new RegExp(`${MARK}\\n(.*?)\\n${MARK}\\n`, 's').exec(text)?.[1] ?? null;
}

/** A line that does not begin with a name continues the value before it. */
function parseVariables(listing: string): NodeJS.ProcessEnv {
  const entries = listing.split(/\n(?=[^\s=]+=)/).map((entry) => {
    const [name = '', ...value] = entry.split('=');
    return [name, value.join('=')];
  });
  return Object.fromEntries(entries);
}
