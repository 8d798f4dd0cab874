import type { ObservedProcess } from '../observation.ts';

const PF_FORKNOEXEC = 0x40;
const SIGHUP_BIT = 1;
const SLAVE_MAJOR = 136;

export interface ProcStat {
  name: string;
  state: ObservedProcess['state'];
  parentPid: number;
  sessionId: number;
  /** The index of its controlling PTY, in a pool that the kernel does not name. */
  terminalIndex: number | null;
  forkedWithoutExec: boolean;
  ignoresHangup: boolean;
  threads: number;
  cpuTicks: number;
  startTicks: number;
}

export interface Mount {
  id: number;
  device: number;
  point: string;
  type: string;
  /** The `max=` option of a devpts mount. */
  max: number | null;
}

/** Parses `/proc/PID/stat`. The name may hold anything, so the fields count from its last bracket. */
export function parseStat(text: string): ProcStat | null {
  const nameEnd = text.lastIndexOf(') ');
  const fields = text.slice(nameEnd + 2).split(' ');
  const field = (position: number): number => Number(fields[position - 3]); // As numbered in proc(5).
  if (
    nameEnd < 0 ||
    ![4, 6, 7, 9, 14, 15, 20, 22, 33].every((position) => Number.isInteger(field(position)))
  ) {
    return null;
  }
  return {
    name: text.slice(text.indexOf('(') + 1, nameEnd),
    state: parseState(fields[0], field(20)),
    parentPid: field(4),
    sessionId: field(6),
    terminalIndex: slaveIndex(field(7)),
    forkedWithoutExec: (field(9) & PF_FORKNOEXEC) !== 0,
    ignoresHangup: (field(33) & SIGHUP_BIT) !== 0,
    threads: field(20),
    cpuTicks: field(14) + field(15),
    startTicks: field(22),
  };
}

function parseState(letter: string | undefined, threads: number): ProcStat['state'] {
  // The first thread can exit while others go on, and they keep the descriptors open.
  if (letter === 'Z' || letter === 'X') return threads > 1 ? 'running' : 'zombie';
  if (letter === 'T' || letter === 't') return 'stopped';
  return letter === 'S' || letter === 'I' ? 'sleeping' : 'running';
}

/** Programs that set their title leave padding behind, or join their arguments with spaces. */
export function parseCommandLine(text: string, executable: string | null): string[] {
  let end = text.length;
  while (text[end - 1] === '\0') end--;
  const line = text.slice(0, end);
  if (executable && !line.includes('\0') && line.startsWith(`${executable} `)) {
    return [executable, ...line.slice(executable.length + 1).split(' ')];
  }
  return line ? line.split('\0') : [];
}

export function parseMountInfo(text: string): Mount[] {
  return [...text.matchAll(/^(\d+) \d+ (\d+):(\d+) \S+ (\S+) .* - (\S+) \S* (\S*)$/gm)].map(
    ([, id, major, minor, point = '', type = '', options = '']) => {
      const max = /(?:^|,)max=(\d+)/.exec(options)?.[1];
      return {
        id: Number(id),
        device: deviceNumber(Number(major), Number(minor)),
        point: point.replace(/\\([0-7]{3})/g, (_, octal: string) => String.fromCharCode(parseInt(octal, 8))),
        type,
        max: max ? Number(max) : null,
      };
    },
  );
}

export function parseMasterInfo(text: string): { mountId: number; index: number } | null {
  const mountId = /^mnt_id:\s*(\d+)$/m.exec(text)?.[1];
  const index = /^tty-index:\s*(\d+)$/m.exec(text)?.[1];
  return mountId && index ? { mountId: Number(mountId), index: Number(index) } : null;
}

/** The index of the PTY slave with this device number, or null for any other device. */
export function slaveIndex(device: number): number | null {
  return ((device >>> 8) & 0xfff) === SLAVE_MAJOR ? (device & 0xff) | ((device >>> 12) & 0xfff00) : null;
}

export function deviceNumber(major: number, minor: number): number {
  return ((minor & 0xff) | (major << 8) | ((minor & ~0xff) << 12)) >>> 0;
}
