import { KIB, SECOND_MS } from '../../../contract/units.ts';
import type { Descriptor, ObservedProcess } from '../observation.ts';
import { unescapeLsof, unescapePs } from './darwin-escapes.ts';

/** The columns before the command, which may hold a secret. */
const QUOTED_LENGTH = 60;
const P_EXEC = 0x4000;
const MINOR_MASK = 0xffffff;
/** Each try asks the file system, and a script is among the first arguments. */
const MAX_WORDS = 8;

/** No lookups of names and no warnings. `-b` spares it a `stat` of every mount, which waits 15 s for a dead one. */
export const LSOF_FLAGS = '-bnPw';
export const PS_COLUMNS = ['pid', 'ppid', 'uid', 'f', 'tty', 'stat', '%cpu', 'rss', 'lstart', 'command'];
const PS_LINE =
  /^ *(\d+) +(\d+) +(-?\d+) +([\da-f]+) +(\S+) +(\S+) +([\d.]+) +(\d+) +(\w{3} \w{3} +\d+ [\d:]{8} \d{4}) *(.*)$/s;

export type OpenFiles = Pick<ObservedProcess, 'executable' | 'folder' | 'holdsDevTty' | 'hasStalled'> & {
  descriptors: Descriptor[];
};

export interface PsRow extends Pick<
  ObservedProcess,
  | 'pid'
  | 'parentPid'
  | 'uid'
  | 'state'
  | 'leadsSession'
  | 'forkedWithoutExec'
  | 'controllingPty'
  | 'cpuPercent'
  | 'memoryMb'
> {
  startSecs: number;
  command: string;
}

/** Parses `ps` run under the C locale and UTC. A line that does not fit is an error: it may be a PTY's only user. */
export function parsePs(output: string): PsRow[] {
  return output
    .split('\n')
    .filter((line) => line.trim() !== '')
    .map((line) => {
      const [, pid, parentPid, uid, flags = '', tty = '', stat = '', cpu, rss, started, command = ''] =
        PS_LINE.exec(line) ?? [];
      const startSecs = Date.parse(`${started} UTC`) / SECOND_MS;
      if (!pid || Number.isNaN(startSecs)) {
        throw new Error(`ps printed a line in an unknown format: ${line.slice(0, QUOTED_LENGTH)}`);
      }
      return {
        pid: Number(pid),
        parentPid: Number(parentPid),
        uid: Number(uid),
        state: parseState(stat),
        leadsSession: stat.includes('s'),
        forkedWithoutExec: (parseInt(flags, 16) & P_EXEC) === 0,
        controllingPty: slaveId(`/dev/${tty}`),
        cpuPercent: parseFloat(cpu ?? '') || 0,
        memoryMb: Number(rss) / KIB,
        startSecs,
        command: unescapePs(command),
      };
    });
}

function parseState([letter]: string): ObservedProcess['state'] {
  if (letter === 'Z') return 'zombie';
  if (letter === 'T') return 'stopped';
  return letter === 'S' || letter === 'I' ? 'sleeping' : 'running';
}

/** Parses `lsof -F pfrn`, in which each line is a field letter and its value. */
export function parseLsof(output: string): Map<number, OpenFiles> {
  const byPid = new Map<number, OpenFiles>();
  let files: OpenFiles | undefined;
  let fd = '';
  let device = NaN;
  for (const line of output.split('\n')) {
    const value = line.slice(1);
    if (line[0] === 'p') {
      files = { executable: null, folder: null, holdsDevTty: false, descriptors: [] };
      byPid.set(Number(value), files);
    } else if (line[0] === 'f') {
      fd = value;
      device = NaN;
    } else if (line[0] === 'r') {
      device = Number(value);
    } else if (line[0] === 'n' && files) {
      noteFile(files, fd, device, value);
    }
  }
  return byPid;
}

function noteFile(files: OpenFiles, fd: string, device: number, name: string): void {
  if (fd === 'cwd' && name.startsWith('/')) files.folder = unescapeLsof(name);
  // An error stands in the place of the name, and `safety.protect` may have the folder that it hides.
  else if (fd === 'cwd') files.hasStalled = true;
  if (fd === 'txt') files.executable ??= unescapeLsof(name); // Libraries follow the executable.
  if (!/^\d+$/.test(fd)) return;

  const descriptor = toDescriptor(Number(fd), device, name);
  if (descriptor) files.descriptors.push(descriptor);
  if (name === '/dev/tty') files.holdsDevTty = true;
}

/** Null for a file that is not a PTY. */
export function toDescriptor(fd: number, device: number, name: string): Descriptor | null {
  const slave = slaveId(name);
  if (slave) return { fd, end: 'slave', pty: slave };
  // Every master has the same name; the minor of its device is the index.
  if (name === '/dev/ptmx' && Number.isInteger(device)) {
    return { fd, end: 'master', pty: String(device & MINOR_MASK) };
  }
  return null;
}

/** The sixteen legacy nodes, `ttys0` to `ttysf`, are not in the pool. */
export function slaveId(file: string): string | null {
  const index = /^\/dev\/ttys(\d{3})$/.exec(file)?.[1];
  return index ? String(Number(index)) : null;
}

/**
 * `ps` joins arguments with spaces. A path that holds spaces is put together again when the file
 * exists; otherwise `/Users/me/claude notes/x.js` would read as a script named `claude`.
 */
export function splitCommand(command: string, isFile: (file: string) => boolean): string[] {
  const words = command.split(' ').filter(Boolean);
  const argv: string[] = [];
  for (let start = 0; start < words.length;) {
    const joined = (length: number): string => words.slice(start, start + length).join(' ');
    const lengths =
      argv.length < MAX_WORDS && words[start]?.startsWith('/') ? [...Array(MAX_WORDS).keys()] : [];
    const length = lengths.find((each) => each > 0 && isFile(joined(each))) ?? 1;
    argv.push(joined(length));
    start += length;
  }
  return argv;
}
