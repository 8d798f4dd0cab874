import { logFailure } from '../../../system/log.ts';
import { runWithin } from '../../../system/run-within.ts';
import { readText } from './procfs-read.ts';

// Each socket is known by its inode, as in the link `socket:[INODE]`.

const HEXADECIMAL = 16;
const TCP_STATES: Record<string, TcpSocket['state']> = { '01': 'established', '0A': 'listening' };
const TCP_ROW = /^ *\d+: \w+:(\w{4}) \w+:(\w{4}) (01|0A)(?: +\S+){5} +(\d+)/gm;
/** Its count of references, its state, its inode, and its path if it has one. */
const UNIX_ROW = /^\w+: (\w+) \w+ \w+ \w+ (\w+) +(\d+)(?: (.*))?$/gm;
const UNIX_CONNECTED = '03';
/** The socket itself and the kernel's table each hold one. A peer holds a third. */
const REFERENCES_WITHOUT_PEER = 2;
const DISPLAY_PATH = /\/\.X11-unix\/X\d+$|\/wayland-\d+$/;

/** A peer never has a path in this column, so the two inodes end the line. */
const SS_ROW = /(\d+) +\* +(\d+) *$/gm;
/** It takes milliseconds, so it is stuck. */
const SS_LIMIT_MS = 5000;
/** Some systems keep `ss` where a user's PATH does not lead. */
export const SS_PATH = `${process.env.PATH}:/usr/sbin:/sbin:/usr/bin:/bin`;
/** The inode that `ss` gives for a peer that has closed. */
export const NO_PEER = '0';

export interface TcpSocket {
  state: 'listening' | 'established';
  port: number;
  remotePort: number;
}

export interface UnixSocket {
  isConnected: boolean;
  seemsDeserted: boolean;
  /** It is a server's end of a connection, which has the address that the server listens on. */
  isAccepted: boolean;
  /** It is a display server's end of a connection. */
  isDisplay: boolean;
}

/** Those of Honk's own network that listen, or are established. */
export function readTcpSockets(): Map<string, TcpSocket> {
  return parseTcpSockets(`${readText('/proc/net/tcp') ?? ''}${readText('/proc/net/tcp6') ?? ''}`);
}

export function parseTcpSockets(text: string): Map<string, TcpSocket> {
  const sockets = new Map<string, TcpSocket>();
  for (const [, port = '', remotePort = '', state = '', inode = ''] of text.matchAll(TCP_ROW)) {
    sockets.set(inode, {
      state: TCP_STATES[state] ?? 'established',
      port: parseInt(port, HEXADECIMAL),
      remotePort: parseInt(remotePort, HEXADECIMAL),
    });
  }
  return sockets;
}

export function readUnixSockets(): Map<string, UnixSocket> {
  const sockets = new Map<string, UnixSocket>();
  const text = readText('/proc/net/unix') ?? '';
  for (const [, references = '', state, inode = '', path = ''] of text.matchAll(UNIX_ROW)) {
    const isConnected = state === UNIX_CONNECTED;
    sockets.set(inode, {
      isConnected,
      seemsDeserted: isConnected && parseInt(references, HEXADECIMAL) <= REFERENCES_WITHOUT_PEER,
      isAccepted: isConnected && path !== '',
      isDisplay: isConnected && DISPLAY_PATH.test(path),
    });
  }
  return sockets;
}

/** The peer of each Unix socket. `/proc` lacks them and Node cannot ask the kernel, so they come from `ss`. */
export class Peers {
  #known = new Map<string, string>();

  /** A peer can only close, so `ss` is run just for a new socket, or one that has since lost its peer. */
  async of(inodes: string[], table: Map<string, UnixSocket>): Promise<Map<string, string>> {
    const isOutdated = (inode: string): boolean => {
      const peer = this.#known.get(inode);
      return table.get(inode)?.seemsDeserted ? peer !== NO_PEER : peer === undefined || peer === NO_PEER;
    };
    if (inodes.some(isOutdated)) this.#known = await listPeers();
    return this.#known;
  }
}

async function listPeers(): Promise<Map<string, string>> {
  try {
    const { stdout } = await runWithin('ss', ['-xn'], { limitMs: SS_LIMIT_MS, env: { PATH: SS_PATH } });
    return new Map([...stdout.matchAll(SS_ROW)].map(([, inode = '', peer = '']) => [inode, peer]));
  } catch (error) {
    logFailure('Without ss (from iproute2), no tool server on sockets is proved stranded', error);
    return new Map();
  }
}
