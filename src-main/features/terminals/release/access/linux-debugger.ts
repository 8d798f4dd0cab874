import { existsSync, realpathSync, statSync } from 'node:fs';
import { constants } from 'node:os';
import path from 'node:path';
import which from 'which';
import { displayText } from '../../../../contract/text/display-text.ts';
import type { ObservedProcess } from '../../../../core/processes/observation.ts';
import { readBytes, readText, unlessUnreadable } from '../../../../core/processes/probes/procfs-read.ts';
import { hasBit, hasSignal, statusField } from './linux-status.ts';
import { CALLS } from './linux-watched.ts';
import type { Debugger } from './probe.ts';

const CAP_SYS_PTRACE = 19;
/** Yama's levels. From `nobody` there is no way back but a reboot. */
const SCOPE = { anyone: 0, nobody: 3 };
/** An ELF header says in these bytes how wide its code is, and for which processor. */
const ELF = { headerBytes: 20, classAt: 4, machineAt: 18 };

/**
 * By the identity of the executable. A refusal is not kept: a process that was just exiting looks static,
 * and would shut out every other that runs the same file.
 */
const fitBinaries = new Set<string>();

export function findDebugger(): Debugger | { obstacle: string } {
  const chosen = process.env.HONK_DEBUGGER;
  const file = which.sync(chosen || 'gdb', { nothrow: true });
  if (!file && chosen) return { obstacle: `HONK_DEBUGGER names no program (${displayText(chosen)})` };
  if (!file) return { obstacle: 'gdb is not installed (install the package gdb)' };
  if (!chosen && !hasPython(file)) {
    return { obstacle: 'this gdb has no Python (install the package gdb in place of gdb-minimal)' };
  }
  if (!CALLS) return { obstacle: `Honk cannot use a debugger on ${process.arch}` };
  const scope = Number(readText('/proc/sys/kernel/yama/ptrace_scope'));
  const obstacle = whyYamaForbids(scope, hasBit(readText('/proc/self/status'), 'CapEff', CAP_SYS_PTRACE));
  return obstacle ? { obstacle } : { file, asksForPassword: false };
}

/** Asking gdb would take longer than a whole scan. */
function hasPython(gdb: string): boolean {
  const prefixes = [gdb, realpathSync(gdb)].map((file) => path.join(file, '..', '..'));
  return [...prefixes, '/usr'].some((prefix) => existsSync(path.join(prefix, 'share/gdb/python/gdb')));
}

export function whyYamaForbids(scope: number, isPrivileged: boolean): string | null {
  if (scope >= SCOPE.nobody) {
    return `Yama forbids all debugging until the next reboot (kernel.yama.ptrace_scope is ${scope})`;
  }
  if (scope === SCOPE.anyone || isPrivileged) return null;
  return 'Yama lets no debugger attach (to allow it until the next reboot: sudo sysctl kernel.yama.ptrace_scope=0)';
}

export function whyNotAttachable({ pid }: ObservedProcess): string | null {
  // Reading this file takes the same right as attaching.
  if (readText(`/proc/${pid}/syscall`) === null) return 'the system lets no debugger of yours attach to it';
  return (
    whyStateForbids(readText(`/proc/${pid}/status`), readText('/proc/self/status')) ?? whyBinaryForbids(pid)
  );
}

export function whyStateForbids(status: string | null, ownStatus: string | null): string | null {
  // In a container everything has one filter, which Honk has survived.
  const hasOwnFilter =
    Number(statusField(status, 'Seccomp')) > 0 &&
    ['Seccomp', 'Seccomp_filters'].some((name) => statusField(status, name) !== statusField(ownStatus, name));
  if (hasOwnFilter) return 'it has a seccomp filter, which might kill it for the calls of a release';
  if (statusField(status, 'State')?.startsWith('Z')) return 'its main thread has exited';
  if (hasSignal(status, 'SigIgn', constants.signals.SIGTRAP)) {
    return 'it ignores SIGTRAP, which a debugger would undo';
  }
  return null;
}

function whyBinaryForbids(pid: number): string | null {
  const stats = unlessUnreadable(() => statSync(`/proc/${pid}/exe`));
  if (!stats) return 'Honk cannot read its executable';
  const identity = `${stats.dev} ${stats.ino} ${stats.mtimeMs}`;
  if (fitBinaries.has(identity)) return null;
  const obstacle = judgeBinary(pid);
  if (!obstacle) fitBinaries.add(identity);
  return obstacle;
}

function judgeBinary(pid: number): string | null {
  if (processorOf(pid) !== processorOf('self')) return 'it is built for another processor than Honk is';
  const hasLibrary = / r-xp .*\.so/.test(readText(`/proc/${pid}/maps`) ?? '');
  return hasLibrary ? null : 'it is a static binary, and Honk needs one that is linked dynamically';
}

function processorOf(pid: number | 'self'): string {
  const header = readBytes(`/proc/${pid}/exe`, 0, ELF.headerBytes);
  return `${header?.[ELF.classAt]} ${header?.[ELF.machineAt]}`;
}
