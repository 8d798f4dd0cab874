import { readdirSync, readlinkSync } from 'node:fs';
import { readBytes, readText, unlessUnreadable } from '../../../../core/processes/probes/procfs-read.ts';
import { readYamaRule } from './yama.ts';

/** How a call names its descriptors. `resumed` is the kernel's restart of a call with a timeout, as a poll is. */
type CallKind = 'single' | 'poll' | 'select' | 'resumed';

/** By system call number. */
const CALLS_BY_PROCESSOR: Record<string, Record<string, CallKind>> = {
  x64: {
    0: 'single', // read
    1: 'single', // write
    16: 'single', // ioctl
    19: 'single', // readv
    20: 'single', // writev
    7: 'poll',
    271: 'poll', // ppoll
    23: 'select',
    270: 'select', // pselect6
    219: 'resumed',
  },
  arm64: {
    63: 'single', // read
    64: 'single', // write
    29: 'single', // ioctl
    65: 'single', // readv
    66: 'single', // writev
    73: 'poll', // ppoll
    72: 'select', // pselect6
    128: 'resumed',
  },
};
export const CALLS = CALLS_BY_PROCESSOR[process.arch];

const POLLFD_BYTES = 8;
const BYTE_BITS = 8;
/** The sets of a select: to read, to write, and for errors. */
const SELECT_SETS = 3;
/** More than a process may have open, so these are not the arguments of a poll or a select. */
const MOST_WATCHED = 1_048_576;

/** A thread's call shows only to whoever may attach. The debugger reads all this again once it has. */
export function readWatched(pid: number, ptyFds?: Set<number>): Set<number> | null {
  const links = linksOf(pid, ptyFds);
  if (!links) return null;
  const watched: number[] = [];
  for (const [fd, link] of links) {
    if (link !== 'anon_inode:[eventpoll]') continue;
    const set = readText(`/proc/${pid}/fdinfo/${fd}`) ?? '';
    for (const [, member] of set.matchAll(/^tfd:\s*(\d+)/gm)) watched.push(Number(member));
  }
  // Yama would refuse each thread's call, and write every refusal to the kernel's log.
  if (readYamaRule() !== 'nothing') return new Set(watched);
  const threads = unlessUnreadable(() => readdirSync(`/proc/${pid}/task`)) ?? [];
  return new Set([...watched, ...threads.flatMap((thread) => watchedByThread(pid, thread))]);
}

export function linksOf(pid: number, except?: Set<number>): Map<number, string | null> | null {
  const fds = unlessUnreadable(() => readdirSync(`/proc/${pid}/fd`))?.map(Number);
  const linkOf = (fd: number): string | null => unlessUnreadable(() => readlinkSync(`/proc/${pid}/fd/${fd}`));
  return fds ? new Map(fds.filter((fd) => !except?.has(fd)).map((fd) => [fd, linkOf(fd)])) : null;
}

function watchedByThread(pid: number, thread: string): number[] {
  const [number = '', ...words] = (readText(`/proc/${pid}/task/${thread}/syscall`) ?? '').split(' ');
  const [first = 0, ...rest] = words.map(Number);
  const kind = CALLS?.[number];
  if (kind === 'single') return [first];
  if (kind === 'select') {
    return rest.slice(0, SELECT_SETS).flatMap((address) => selected(pid, address, first));
  }
  const fds = kind ? polled(pid, first, rest[0] ?? 0) : [];
  // What was resumed is no poll if it has a number that cannot be open, since a poll would not have waited.
  return kind === 'resumed' && fds.some((fd) => fd >= MOST_WATCHED) ? [] : fds;
}

function polled(pid: number, address: number, count: number): number[] {
  const entries = readArgument(pid, address, count, POLLFD_BYTES * count);
  // An entry that asks for no event still waits for a hangup.
  const length = Math.floor(entries.length / POLLFD_BYTES);
  return Array.from({ length }, (_, index) => entries.readInt32LE(index * POLLFD_BYTES));
}

function selected(pid: number, address: number, count: number): number[] {
  const bits = readArgument(pid, address, count, Math.ceil(count / BYTE_BITS));
  const isSet = (fd: number): boolean =>
    ((bits[Math.floor(fd / BYTE_BITS)] ?? 0) & (1 << (fd % BYTE_BITS))) !== 0;
  return Array.from({ length: bits.length * BYTE_BITS }, (_, fd) => fd).filter(isSet);
}

function readArgument(pid: number, address: number, count: number, bytes: number): Buffer {
  const isPlausible = address > 0 && Number.isSafeInteger(address) && count <= MOST_WATCHED;
  return (isPlausible && readBytes(`/proc/${pid}/mem`, address, bytes)) || Buffer.alloc(0);
}
