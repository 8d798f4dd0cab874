import type { Sockets, Stream, Streams } from '../details.ts';
import { STDIN, STDOUT } from '../observation.ts';
import { classifyFiles, peerHandle, REVOKED, type LsofFile } from './lsof-files.ts';

/** In `*:3000`, or in `[::1]:3000->[::1]:50000`. */
const LOCAL_PORT = /^[^>]*:(\d{1,5})(?:->|$)/;
/** A pipe with no peer has no name, but for the bytes that are left in it. An error would stand there too. */
const NO_PEER = /^(?:, cnt=\d+)?$/;

export function toSockets(table: LsofFile[]): Sockets {
  const portsIn = (state: string): number[] =>
    table.filter(({ tcpState }) => tcpState === state).flatMap((file) => localPort(file) ?? []);
  const isWhole = classifyFiles(table, new Set()) !== null && !table.some(mayHideConnection);
  return {
    ports: portsIn('LISTEN'),
    connections: isWhole ? portsIn('ESTABLISHED') : null,
    usesDisplay: false,
  };
}

function localPort({ name }: LsofFile): number | null {
  const port = LOCAL_PORT.exec(name)?.[1];
  return port === undefined ? null : Number(port);
}

/** `sock` is the type of a socket whose family `lsof` does not know. */
function mayHideConnection(file: LsofFile): boolean {
  if (file.tcpState === 'ESTABLISHED') return localPort(file) === null;
  return file.type === 'sock' || (file.protocol === 'TCP' && file.tcpState === '');
}

/** `holders` has the PIDs that hold each end of a pipe, by its handle. */
export function toStreams(table: LsofFile[], holders: Map<string, number[]>): Streams {
  return {
    stdin: describe(fileOn(STDIN, table)),
    stdout: describe(fileOn(STDOUT, table)),
    feeders: holders.get(feedingHandle(table)) ?? [],
  };
}

/** Of the other end of its stdin. Empty unless that is a pipe, and open. */
export function feedingHandle(table: LsofFile[]): string {
  const stdin = fileOn(STDIN, table);
  return stdin && isPipe(stdin) ? peerHandle(stdin) : '';
}

export function indexPipeHolders(tables: Map<number, LsofFile[]>): Map<string, number[]> {
  const holders = new Map<string, number[]>();
  for (const [pid, table] of tables) {
    const handles = new Set(table.filter(isPipe).map(({ handle }) => handle));
    for (const handle of handles) holders.set(handle, [...(holders.get(handle) ?? []), pid]);
  }
  return holders;
}

/** A Unix socket is `other`, since `lsof` shows one that is yet to connect as it does one that was deserted. */
function describe(file: LsofFile | undefined): Stream {
  if (file?.name === REVOKED) return 'revoked';
  return file && isPipe(file) && NO_PEER.test(file.name) ? 'deserted' : 'other';
}

function isPipe({ type, handle }: LsofFile): boolean {
  return type === 'PIPE' && /^0x0*[1-9a-f]/.test(handle);
}

function fileOn(fd: number, table: LsofFile[]): LsofFile | undefined {
  return table.find((file) => file.fd === String(fd));
}
