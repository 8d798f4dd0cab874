import { MINUTE_SECS, SECOND_MS } from '../../../contract/units.ts';
import { parseEnvironment, TELLING_VARIABLES, type Environment, type Evidence } from '../observation.ts';

/** `tdev`, since `tty` also prints `??` for a terminal whose name it cannot find. */
export const DETAIL_COLUMNS = ['pid', 'tdev', 'stat', 'time', 'lstart', 'command'];
const DETAIL_LINE = /^ *(\d+) +(\S+) +(\S+) +(\d+):(\d\d\.\d\d) +(\w{3} \w{3} +\d+ [\d:]{8} \d{4}) *(.*)$/s;

/** `ps` joins variables with spaces, so one ends where a word with `=` in it begins. */
const BETWEEN_VARIABLES = / (?=[^ =]+=)/;
const PLAIN_VARIABLE = /^\w+=/;
/** How `ps` spells out control characters and whatever is not ASCII. It cannot be undone for certain. */
const SPELLED_OUT = /M-|\^|\\/;

export interface PsDetails extends Pick<Evidence, 'cpuTime' | 'hasTerminal' | 'isBeingDebugged'> {
  startId: string;
  command: string;
}

/**
 * Parses `ps` run under the C locale and UTC, by PID, leaving out zombies. A line that does not fit
 * is dropped and never quoted, since with `-E` it holds secrets.
 */
export function parsePsDetails(output: string): Map<number, PsDetails> {
  const byPid = new Map<number, PsDetails>();
  for (const line of output.split('\n')) {
    const [, pid, terminal, stat = '', minutes, seconds, started, command = ''] =
      DETAIL_LINE.exec(line) ?? [];
    const startSecs = Date.parse(`${started} UTC`) / SECOND_MS;
    if (!pid || Number.isNaN(startSecs) || stat.startsWith('Z')) continue;
    const cpuSecs = Number(minutes) * MINUTE_SECS + Number(seconds);
    byPid.set(Number(pid), {
      startId: String(startSecs),
      // Zero is also what `ps` prints for a task that it may not read.
      cpuTime: cpuSecs > 0 ? cpuSecs : null,
      hasTerminal: terminal !== '??',
      isBeingDebugged: stat.includes('X'),
      command,
    });
  }
  return byPid;
}

/** The telling variables in what `ps -E` adds to a command. */
export function parseEnvironmentAfter(command: string, withEnvironment: string): Environment | null {
  const entries = splitEnvironmentAfter(command, withEnvironment, TELLING_VARIABLES);
  return entries && parseEnvironment(entries);
}

/**
 * The `NAME=value` entries that `ps -E` adds to a command. Null when it adds nothing, as when the
 * kernel withholds the environment, or when one of those with these names cannot be told for sure.
 */
export function splitEnvironmentAfter(
  command: string,
  withEnvironment: string,
  names: readonly string[],
): string[] | null {
  if (!withEnvironment.startsWith(`${command} `)) return null;
  const added = withEnvironment.slice(command.length + 1);
  if (!added.includes('=')) return null;

  const entries = added.split(BETWEEN_VARIABLES);
  const isSure = names.every((name) => isUnambiguous(name, command, entries));
  return isSure ? entries : null;
}

function isUnambiguous(name: string, command: string, entries: string[]): boolean {
  const [entry, ...repeats] = entries.filter((each) => each.startsWith(`${name}=`));
  // A long title leaves fewer strings than there were arguments, so the first variables pass for some.
  if (entry === undefined) return !command.includes(` ${name}=`);
  // One of them is part of another variable's value.
  if (repeats.length > 0) return false;

  const next = entries[entries.indexOf(entry) + 1];
  const mayBeCutShort = next !== undefined && !PLAIN_VARIABLE.test(next);
  return !mayBeCutShort && !SPELLED_OUT.test(entry);
}
