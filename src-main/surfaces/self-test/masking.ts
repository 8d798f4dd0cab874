import { existsSync, realpathSync } from 'node:fs';
import { homedir, hostname, userInfo, type UserInfo } from 'node:os';
import { displayText } from '../../contract/text/display-text.ts';
import { maskForStrangers } from '../../features/terminals/bug-report/masking.ts';
import { logFailure } from '../../system/log.ts';

/** These name nobody, and Honk's own sentences use them. */
const ANONYMOUS = new Set(['', 'root', 'localhost']);

export interface Identity {
  homes: string[];
  users: string[];
  hosts: string[];
}

/** A container's user may have no entry in the system's list, and then has no name there to mask. */
function findAccount(): UserInfo<string> | undefined {
  try {
    return userInfo();
  } catch (error) {
    const isUnlisted = (error as { info?: { code?: string } }).info?.code === 'ENOENT';
    if (!isUnlisted) logFailure('could not look up the user’s name', error);
    return undefined;
  }
}

export function readIdentity(): Identity {
  const account = findAccount();
  const homes = [homedir(), account?.homedir ?? ''].filter(Boolean);
  return {
    homes: [...homes, ...homes.filter(existsSync).map((home) => realpathSync(home))],
    users: [account?.username ?? '', process.env.USER ?? ''],
    hosts: [hostname(), hostname().split('.')[0] ?? ''],
  };
}

/** Makes a line of the report fit to publish. */
export function maskLine(line: string, folder: string, { homes, users, hosts }: Identity): string {
  const withoutPaths = maskForStrangers(line.replaceAll(folder, '<test folder>'), homes);
  // A host is often named after its user, so it goes first.
  const withoutHosts = maskWords(withoutPaths, hosts, '<host>');
  return displayText(maskWords(withoutHosts, users, '<user>'));
}

function maskWords(text: string, words: string[], mask: string): string {
  const personal = words.filter((word) => !ANONYMOUS.has(word));
  if (personal.length === 0) return text;
  const choices = personal.map((word) => word.replace(/[$()*+.?[\\\]^{|}]/g, '\\$&')).join('|');
  return text.replace(new RegExp(`(?<![\\p{L}\\d])(?:${choices})(?![\\p{L}\\d])`, 'gu'), mask);
}
