import { readFileSync } from 'node:fs';
import path from 'node:path';
import { unlessMissing } from '../../../system/files.ts';
import type { UnixPty } from './spawn.ts';

const SHELL = /^-?(?:ba|da|z|k|fi|c|tc)?sh$/;
/** A shell with any other flag, or with a file, runs a script. */
const INTERACTIVE_FLAG = /^(?:-[il]+|--(?:login|norc|noprofile))$/;
/** In `/proc/PID/stat`, after the name: the group that has its terminal. */
const FOREGROUND_FIELD = 5;

/** What is known beforehand of the program on a terminal. */
export interface Program {
  /** A shell takes commands, and an agent that says when it works is known to. Of any other, only its screen tells. */
  kind: 'shell' | 'reporting' | 'other';
  /** It was given one as an argument. */
  hasPrompt: boolean;
  /** When it took over from the task's set-up, or was started without one. Null until then. */
  startedAt(): number | null;
}

export function isInteractiveShell([program = '', ...flags]: string[]): boolean {
  return SHELL.test(path.basename(program)) && flags.every((flag) => INTERACTIVE_FLAG.test(flag));
}

/** Whether a shell has handed its terminal to a command. Outside Linux, a script passes for the shell itself. */
export function hasForegroundJob(pty: UnixPty): boolean {
  if (process.platform !== 'linux') return !SHELL.test(path.basename(pty.process ?? 'sh'));
  const stat = unlessMissing(() => readFileSync(`/proc/${pty.pid}/stat`, 'latin1')) ?? '';
  const fields = stat.slice(stat.lastIndexOf(') ') + ') '.length).split(' ');
  const group = Number(fields[FOREGROUND_FIELD]);
  return group > 0 && group !== pty.pid;
}
