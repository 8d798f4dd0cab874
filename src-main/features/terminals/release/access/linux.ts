import { constants } from 'node:os';
import { namespaceOf, readText } from '../../../../core/processes/probes/procfs-read.ts';
import { findDebugger, whyNotAttachable } from './linux-debugger.ts';
import { hasSignal } from './linux-status.ts';
import { linksOf, readWatched } from './linux-watched.ts';
import type { Listener, AccessProbe } from './probe.ts';

/** The local address, its port, the state 0A (listening), and the socket's inode. */
const LISTENING = /^ *\d+: (\w+):(\w+) \w+:\w+ 0A(?: +\S+){5} +(\d+)/gm;
/** 127.0.0.1 and 0.0.0.0, in the byte order of every machine that Honk runs on. */
const ON_LOOPBACK = new Set(['0100007F', '00000000']);
const HEXADECIMAL = 16;

export const linuxAccess: AccessProbe = {
  findDebugger: async () => findDebugger(),
  whyNotAttachable: async (subject) => whyNotAttachable(subject),
  readWatched: async (pid, ptyFds) => readWatched(pid, ptyFds),
  catchesSigusr1: async (pid) =>
    hasSignal(readText(`/proc/${pid}/status`), 'SigCgt', constants.signals.SIGUSR1),
  sharesNetworkAndFiles: (pid) =>
    ['net', 'mnt'].every((kind) => namespaceOf(pid, kind) === namespaceOf('self', kind)),
  nodeOptionsOf(pid) {
    const [, options = ''] =
      /(?:^|\0)NODE_OPTIONS=([^\0]*)/.exec(readText(`/proc/${pid}/environ`) ?? '') ?? [];
    return options.replaceAll('"', '').split(' ');
  },
  async listenersOf(pid) {
    const held = new Set(linksOf(pid)?.values());
    const listeners = [...readListeners()].filter(([socket]) => held.has(socket));
    return listeners.map(([, listener]) => listener);
  },
  isPortTaken: async (port) => [...readListeners().values()].some((each) => each.port === port),
};

/** The listening sockets of our own network, by what their descriptors link to in /proc. */
function readListeners(): Map<string, Listener> {
  const tables = ['tcp', 'tcp6'].map((name) => readText(`/proc/self/net/${name}`) ?? '');
  const listeners = new Map<string, Listener>();
  for (const [, address = '', port = '', inode] of tables.join('').matchAll(LISTENING)) {
    listeners.set(`socket:[${inode}]`, {
      port: parseInt(port, HEXADECIMAL),
      isOnLoopback: ON_LOOPBACK.has(address),
    });
  }
  return listeners;
}
