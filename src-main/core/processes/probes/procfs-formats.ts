import type { ObservedProcess } from '../observation.ts';

const PF_FORKNOEXEC = 0x40;
const SIGHUP_BIT = 1;
const SLAVE_MAJOR = 136;
const O_ACCMODE = 0b11;
const ACCESS_MODES = ['read', 'write', 'both'] as const;

/** The fields of `/proc/PID/stat` that Honk reads, as numbered in proc(5). */
const STAT = {
  parentPid: 4,
  sessionId: 6,
  terminal: 7,
  flags: 9,
  userTicks: 14,
  systemTicks: 15,
  threads: 20,
  startTicks: 22,
  ignoredSignals: 33,
};
const STAT_POSITIONS = Object.values(STAT);
const FIRST_AFTER_NAME = 3;

// From its lowest bit, a device number has 8 bits of the minor, 12 of the major, and the minor's other 12.
const MINOR_LOW_MASK = 0xff;
const MAJOR_SHIFT = 8;
const MAJOR_MASK = 0xfff;
const MINOR_HIGH_SHIFT = 12;
const MINOR_HIGH_MASK = 0xfff00;

export interface ProcStat {
  name: string;
  state: ObservedProcess['state'];
  parentPid: number;
  sessionId: number;
  /** The index of its controlling PTY, in a pool that the kernel does not name. */
  terminalIndex: number | null;
  hasTerminal: boolean;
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
  /** Whether a devpts mount's own `ptmx` node may be opened, which one that was made for a container needs. */
  hasOpenPtmx: boolean;
}

/** Parses `/proc/PID/stat`. The name may hold anything, so the fields count from its last bracket. */
export function parseStat(text: string): ProcStat | null {
  const nameEnd = text.lastIndexOf(') ');
  const fields = text.slice(nameEnd + 2).split(' ');
  const field = (position: number): number => Number(fields[position - FIRST_AFTER_NAME]);
  const isComplete = STAT_POSITIONS.every((position) => Number.isInteger(field(position)));
  if (nameEnd < 0 || !isComplete) return null;
  return {
    name: text.slice(text.indexOf('(') + 1, nameEnd),
    state: parseState(fields[0], field(STAT.threads)),
    parentPid: field(STAT.parentPid),
    sessionId: field(STAT.sessionId),
    terminalIndex: slaveIndex(field(STAT.terminal)),
    hasTerminal: field(STAT.terminal) !== 0,
    forkedWithoutExec: (field(STAT.flags) & PF_FORKNOEXEC) !== 0,
    ignoresHangup: (field(STAT.ignoredSignals) & SIGHUP_BIT) !== 0,
    threads: field(STAT.threads),
    cpuTicks: field(STAT.userTicks) + field(STAT.systemTicks),
    startTicks: field(STAT.startTicks),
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
        hasOpenPtmx: /(?:^|,)ptmxmode=0*[1-7]/.test(options),
      };
    },
  );
}

export function parseMasterInfo(text: string): { mountId: number; index: number } | null {
  const mountId = /^mnt_id:\s*(\d+)$/m.exec(text)?.[1];
  const index = /^tty-index:\s*(\d+)$/m.exec(text)?.[1];
  return mountId && index ? { mountId: Number(mountId), index: Number(index) } : null;
}

export function parseDescriptorInfo(
  text: string,
): { mountId: number; access?: 'read' | 'write' | 'both' } | null {
  const mountId = /^mnt_id:\s*(\d+)$/m.exec(text)?.[1];
  const flags = /^flags:\s*([0-7]+)$/m.exec(text)?.[1];
  if (!mountId || !flags) return null;
  return { mountId: Number(mountId), access: ACCESS_MODES[parseInt(flags, 8) & O_ACCMODE] };
}

/** The index of the PTY slave with this device number, or null for any other device. */
export function slaveIndex(device: number): number | null {
  const major = (device >>> MAJOR_SHIFT) & MAJOR_MASK;
  if (major !== SLAVE_MAJOR) return null;
  const minorLow = device & MINOR_LOW_MASK;
  const minorHigh = (device >>> MINOR_HIGH_SHIFT) & MINOR_HIGH_MASK;
  return minorLow | minorHigh;
}

export function deviceNumber(major: number, minor: number): number {
  const minorLow = minor & MINOR_LOW_MASK;
  const minorHigh = minor & ~MINOR_LOW_MASK;
  const signed = minorLow | (major << MAJOR_SHIFT) | (minorHigh << MINOR_HIGH_SHIFT);
  return signed >>> 0;
}
