import { execa } from 'execa';
import { displayText } from '../../../contract/text/display-text.ts';
import { shellText } from '../../../contract/text/shell.ts';
import { SECOND_MS } from '../../../contract/units.ts';
import type { Job } from './job.ts';

/** How long the daemon has to stop. It first finishes a release, which is slow on a slow machine. */
export const STOP_LIMIT_SECS = 150;
/** The pause before a daemon that failed is started again. It is also the least that launchd allows. */
export const RESTART_AFTER_SECS = 10;

/** The part of the system that starts the daemon at login, and again when it fails. */
export interface ServiceManager {
  name: 'systemd' | 'launchd';
  /** The unit or the property list. */
  file: string;
  /** Where to read why the daemon did not start, in words that follow "see". */
  errorLog: string;

  render(job: Job): string;
  /** What a file says, without the manager's help. Null when Honk did not write it. */
  read(text: string): JobOnFile | null;

  /** Why it cannot be used from here, or null. */
  obstacle(): Promise<string | null>;
  /** Makes the daemon start at each login, as the file now says. */
  enable(): Promise<void>;
  /** Undoes that, before the file is removed. */
  disable(): Promise<void>;
  /** Makes the manager notice that the file has gone. */
  reload(): Promise<void>;
  start(): Promise<void>;
  /** Returns once the daemon has exited, and no restart is pending. */
  stop(): Promise<void>;
  /** The PID of the daemon that it runs, or null. */
  pid(): Promise<number | null>;
  /** Whether it runs while the user is logged out. Null where that cannot be told, or there is no such choice. */
  lingers(): Promise<boolean | null>;
}

export interface JobOnFile {
  sets(variable: string, value: string): boolean;
  beginsWith(words: string[]): boolean;
}

export interface Answer {
  output: string;
  /** Null when it worked. */
  failure: string | null;
}

/** Runs one of a manager's programs, and returns its failure instead of throwing it. */
export async function query(program: string, ...args: string[]): Promise<Answer> {
  const { stdout, stderr, failed, code, shortMessage } = await execa(program, args, {
    stdin: 'ignore',
    reject: false,
    // Longer than a stop may take.
    timeout: 2 * STOP_LIMIT_SECS * SECOND_MS,
  });
  if (!failed) return { output: stdout.trim(), failure: null };
  if (code === 'ENOENT') return { output: '', failure: `${program} is not installed` };
  const words = (stderr || shortMessage || '').trim().replaceAll('\n', ' ');
  return { output: '', failure: displayText(`\`${shellText([program, ...args])}\` failed: ${words}`) };
}

export async function runOrThrow(program: string, ...args: string[]): Promise<void> {
  const { failure } = await query(program, ...args);
  if (failure) throw new Error(failure);
}
