import type { FileKind } from '../observation.ts';
import { toDescriptor } from './darwin-formats.ts';
import type { FoundFile } from './darwin-open-files.ts';

/** What `lsof` said of one file. A field that it did not print is empty. */
export interface LsofFile {
  fd: string;
  type: string;
  /** Of this end of a pipe. */
  handle: string;
  device: string;
  name: string;
  protocol: string;
  tcpState: string;
}

const FIELD_BY_LETTER = new Map<string, keyof LsofFile>([
  ['t', 'type'],
  ['d', 'handle'],
  ['r', 'device'],
  ['n', 'name'],
  ['P', 'protocol'],
]);
/** The field `T` comes several times, each with a label. */
const TCP_STATE = 'TST=';
export const FILE_FIELDS = `pfT${[...FIELD_BY_LETTER.keys()].join('')}`;

/** In the place of the name. */
export const REVOKED = '(revoked)';

/** Folders, mapped files and file ports, which `lsof` lists among the descriptors. */
const NOT_DESCRIPTORS = new Set(['cwd', 'twd', 'rtd', 'txt', 'fp.']);

/** A type that is not here may be a connection, as the channels of Apple's user-space networking are. */
const TYPES_BY_KIND: [FileKind, string[]][] = [
  ['file', ['REG']],
  ['pipe', ['PIPE', 'FIFO']],
  ['socket', ['IPv4', 'IPv6', 'unix', 'sock', 'systm', 'rte', 'ndrv', 'key', 'ppp']],
  // Some builds cut a type to seven letters.
  ['other', ['CHR', 'BLK', 'DIR', 'LINK', 'KQUEUE', 'PSXSHM', 'PSXSEM', 'FSEVENT', 'FSEVENTS', 'NPOLICY']],
];

/** Parses `lsof -F` with `FILE_FIELDS`, by PID. */
export function parseFileTables(output: string): Map<number, LsofFile[]> {
  const tables = new Map<number, LsofFile[]>();
  let table: LsofFile[] = [];
  for (const line of output.split('\n')) {
    const letter = line.charAt(0);
    const value = line.slice(1);
    const field = FIELD_BY_LETTER.get(letter);
    const file = table.at(-1);
    if (letter === 'p') {
      table = [];
      tables.set(Number(value), table);
    } else if (letter === 'f') {
      table.push({ fd: value, type: '', handle: '', device: '', name: '', protocol: '', tcpState: '' });
    } else if (file && line.startsWith(TCP_STATE)) {
      file.tcpState = line.slice(TCP_STATE.length);
    } else if (field && file) {
      file[field] = value;
    }
  }
  return tables;
}

/** The handles of the pipes that have both ends in this table. */
export function findSelfPipes(table: LsofFile[]): Set<string> {
  const ends = table.filter(({ type, handle }) => type === 'PIPE' && handle !== '');
  const held = new Set(ends.map(({ handle }) => handle));
  const paired = ends.filter((end) => held.has(peerHandle(end)));
  return new Set(paired.map(({ handle }) => handle));
}

/** Those of these handles whose pipe has no end among the files of other processes. */
export function withoutSharedPipes(handles: Set<string>, filesOfOthers: LsofFile[]): Set<string> {
  if (filesOfOthers.some(isUnreadablePipe)) return new Set();
  const ends = filesOfOthers.filter(({ type }) => type === 'PIPE');
  const shared = new Set(ends.flatMap((end) => [end.handle, peerHandle(end)]));
  return new Set([...handles].filter((handle) => !shared.has(handle)));
}

/** Empty once the other end is closed. */
export function peerHandle({ name }: LsofFile): string {
  return /^->(0x[\da-f]+)/.exec(name)?.[1] ?? '';
}

/** The error takes the place of the name. An "unavailable" one was closed meanwhile. */
function isUnreadablePipe({ name }: LsofFile): boolean {
  return name.startsWith('pipe: ') && !/^pipe: (FD|process) unavailable$/.test(name);
}

/** Null when one cannot be read, since that one may be what the process waits for. */
export function classifyFiles(table: LsofFile[], ownPipes: Set<string>): FoundFile[] | null {
  const descriptors = table.filter(({ fd }) => !NOT_DESCRIPTORS.has(fd));
  // `lsof` can list none, without a word, when it fails to get the list.
  if (descriptors.length === 0) return null;
  const open = descriptors.filter(({ name }) => name !== REVOKED);
  const files = open.map((file) => classifyFile(file, ownPipes));
  return files.every((file) => file !== null) ? files : null;
}

function classifyFile(file: LsofFile, ownPipes: Set<string>): FoundFile | null {
  const { type, handle, device, name } = file;
  const kind = TYPES_BY_KIND.find(([, types]) => types.includes(type))?.[0];
  if (!kind || !/^\d+$/.test(file.fd)) return null;

  const fd = Number(file.fd);
  if (type === 'PIPE' && ownPipes.has(handle)) return { fd, kind: 'own pipe' };
  if (type !== 'CHR') return { fd, kind };
  if (name === '/dev/null') return { fd, kind: 'null device' };
  return toDescriptor(fd, parseInt(device), name) ?? { fd, kind };
}
