import { KIB } from '../../../contract/units.ts';
import { MARK_VARIABLES } from '../details.ts';
import type { ByProcess, DetailReader, Marks, Sockets, Streams } from '../details.ts';
import { STDERR, type Observation, type ObservedProcess } from '../observation.ts';
import { recoverMarks } from './procfs-crash-handlers.ts';
import type { Channel } from './procfs-descriptors.ts';
import type { Reading } from './procfs-process.ts';
import { namespaceOf, readText } from './procfs-read.ts';
import { Peers, readTcpSockets, readUnixSockets, type TcpSocket, type UnixSocket } from './procfs-sockets.ts';
import { readStreams } from './procfs-streams.ts';

const MARK = new RegExp(`(?:^|\0)(${MARK_VARIABLES.join('|')})=([^\0]*)`, 'g');
/** Where `ssh -X` offers a display. Lower ones are left out, since 6006 is popular with web tools. */
const FORWARDED_DISPLAYS = { from: 6010, to: 6063 };

interface Latest {
  readings: Map<number, Reading>;
  observation: Observation;
}

/** What is read from `/proc` on request. A quick scan keeps the reading of an unchanged process, and so its details. */
export class ProcfsDetails implements DetailReader {
  readonly #latest: () => Latest;
  readonly #marks = new WeakMap<Reading, Marks | null>();
  readonly #memory = new WeakMap<Reading, number | null>();
  readonly #peers = new Peers();

  constructor(latest: () => Latest) {
    this.#latest = latest;
  }

  async marks(subjects: ObservedProcess[]): Promise<ByProcess<Marks>> {
    const found = this.#readEach(subjects, this.#marks, readMarks);
    const channelsOf = (subject: ObservedProcess): Channel[] =>
      this.#readingOf(subject)?.details.channels ?? [];
    const recovered = await recoverMarks(found, channelsOf, this.#peers);
    for (const [subject, marks] of recovered) found.set(subject, marks);
    return found;
  }

  async memory(subjects: ObservedProcess[]): Promise<ByProcess<number>> {
    return this.#readEach(subjects, this.#memory, readPss);
  }

  async sockets(subjects: ObservedProcess[]): Promise<ByProcess<Sockets>> {
    const socketsOf = new Map<ObservedProcess, Channel[]>();
    for (const subject of subjects) {
      const channels = this.#readingOf(subject)?.details.channels;
      if (channels) socketsOf.set(subject, channels.filter(isSocket));
    }
    const all = [...socketsOf.values()].flat();
    const unix = all.length > 0 ? readUnixSockets() : new Map<string, UnixSocket>();
    // The kernel walks a table of megabytes for these, however few there are.
    const tcp = all.every(({ inode }) => unix.has(inode)) ? new Map<string, TcpSocket>() : readTcpSockets();
    const toDisplay = await this.#findDisplayClients(all, unix);

    const found: ByProcess<Sockets> = new Map();
    for (const [subject, sockets] of socketsOf) {
      const own = sockets.flatMap(({ inode }) => tcp.get(inode) ?? []);
      const established = own.filter(({ state }) => state === 'established');
      const hasUnknown = sockets.some(({ inode }) => !unix.has(inode) && !tcp.has(inode));
      const isElsewhere = hasUnknown && namespaceOf(subject.pid, 'net') !== namespaceOf('self', 'net');
      found.set(subject, {
        ports: own.filter(({ state }) => state === 'listening').map(({ port }) => port),
        connections: isElsewhere ? null : established.map(({ port }) => port),
        ...(sockets.some(({ inode }) => hasClient(unix.get(inode))) && { hasLocalClient: true }),
        usesDisplay: sockets.some(({ inode }) => toDisplay.has(inode)) || established.some(isToDisplay),
      });
    }
    return found;
  }

  streams(subjects: ObservedProcess[]): Promise<ByProcess<Streams>> {
    const { readings, observation } = this.#latest();
    const readable = subjects.filter((each) => this.#readingOf(each));
    return readStreams(readable, { readings, ptys: observation.ptys }, this.#peers);
  }

  async listeningPorts(): Promise<Set<number>> {
    const listeners = [...readTcpSockets().values()].filter(({ state }) => state === 'listening');
    return new Set(listeners.map(({ port }) => port));
  }

  /** The inodes of those whose peer is a display server, or is unknown while there is one. */
  async #findDisplayClients(sockets: Channel[], unix: Map<string, UnixSocket>): Promise<Set<string>> {
    if (![...unix.values()].some(({ isDisplay }) => isDisplay)) return new Set();
    const connected = sockets.filter(({ fd, inode }) => fd > STDERR && unix.get(inode)?.isConnected);
    const inodes = connected.map(({ inode }) => inode);
    const peerOf = await this.#peers.of(inodes, unix);
    const mayBeClient = (inode: string): boolean => {
      const peer = peerOf.get(inode);
      return peer === undefined || unix.get(peer)?.isDisplay === true;
    };
    return new Set(inodes.filter(mayBeClient));
  }

  #readEach<Detail>(
    subjects: ObservedProcess[],
    known: WeakMap<Reading, Detail | null>,
    read: (pid: number) => Detail | null,
  ): ByProcess<Detail> {
    const found: ByProcess<Detail> = new Map();
    for (const subject of subjects) {
      const reading = this.#readingOf(subject);
      if (!reading) continue;
      if (!known.has(reading)) known.set(reading, read(subject.pid));
      const detail = known.get(reading) ?? null;
      if (detail !== null) found.set(subject, detail);
    }
    return found;
  }

  /** Another scan may have come since the subject's own. */
  #readingOf({ pid, startId, descriptors }: ObservedProcess): Reading | undefined {
    const reading = this.#latest().readings.get(pid);
    return descriptors !== null && reading?.details.startId === startId ? reading : undefined;
  }
}

function isSocket({ kind }: Channel): boolean {
  return kind === 'socket';
}

function hasClient(socket: UnixSocket | undefined): boolean {
  return socket !== undefined && socket.isAccepted && !socket.seemsDeserted;
}

function isToDisplay({ remotePort }: TcpSocket): boolean {
  return remotePort >= FORWARDED_DISPLAYS.from && remotePort <= FORWARDED_DISPLAYS.to;
}

function readMarks(pid: number): Marks | null {
  const environment = readText(`/proc/${pid}/environ`);
  if (environment === null) return null;
  const marks: Marks = {};
  // Copied, since a slice of a string keeps the whole of it in memory, secrets and all.
  for (const [, name = '', value = ''] of environment.matchAll(MARK)) {
    marks[name] ??= Buffer.from(value).toString();
  }
  return marks;
}

function readPss(pid: number): number | null {
  const kilobytes = /^Pss:\s+(\d+)/m.exec(readText(`/proc/${pid}/smaps_rollup`) ?? '')?.[1];
  return kilobytes === undefined ? null : Number(kilobytes) * KIB;
}
