import { existsSync, realpathSync } from 'node:fs';
import { constants } from 'node:os';
import path from 'node:path';
import which from 'which';
import { displayText } from '../../../../contract/text/display-text.ts';
import type { ObservedProcess } from '../../../../core/processes/observation.ts';
import { readBytes, readText } from '../../../../core/processes/probes/procfs-read.ts';
import { findSystemProgram } from '../../../../system/privilege.ts';
import { hasSignal, statusField } from './linux-status.ts';
import { CALLS } from './linux-watched.ts';
import type { Debugger } from './probe.ts';
import { readYamaRule, whyYamaForbids } from './yama.ts';

/** An ELF header says in these bytes how wide its code is, and for which processor. */
const ELF = { headerBytes: 20, classAt: 4, machineAt: 18 };

export function findDebugger(): Debugger | { obstacle: string } {
  const chosen = process.env.HONK_DEBUGGER;
  const rule = readYamaRule();
  const needsCapability = rule === 'capability';
  // A gdb that merely comes first on the PATH is not handed that right.
  const isOfSystem = needsCapability && !chosen;
  const file = isOfSystem ? findSystemProgram('gdb') : which.sync(chosen || 'gdb', { nothrow: true });
  if (!file && chosen) return { obstacle: `HONK_DEBUGGER names no program (${displayText(chosen)})` };
  if (!file) return { obstacle: 'gdb is not installed (install the package gdb)' };
  if (!chosen && !hasPython(file)) {
    return { obstacle: 'this gdb has no Python (install the package gdb in place of gdb-minimal)' };
  }
  if (!CALLS) return { obstacle: `Honk cannot use a debugger on ${process.arch}` };
  const obstacle = whyYamaForbids(rule);
  return obstacle ? { obstacle } : { file, asksForPassword: needsCapability, needsCapability };
}

/** Asking gdb would take longer than a whole scan. */
function hasPython(gdb: string): boolean {
  const prefixes = [gdb, realpathSync(gdb)].map((file) => path.join(file, '..', '..'));
  return [...prefixes, '/usr'].some((prefix) => existsSync(path.join(prefix, 'share/gdb/python/gdb')));
}

export function whyNotAttachable({ pid }: ObservedProcess): string | null {
  // The first takes the same right as attaching. The second takes all of it but Yama's leave.
  const telltale = readYamaRule() === 'nothing' ? 'syscall' : 'auxv';
  if (readText(`/proc/${pid}/${telltale}`) === null) {
    return 'the system lets no debugger of yours attach to it';
  }
  return (
    whyStateForbids(readText(`/proc/${pid}/status`), readText('/proc/self/status')) ?? whyBinaryForbids(pid)
  );
}

export function whyStateForbids(status: string | null, ownStatus: string | null): string | null {
  // In a container everything has one filter, which Honk has survived.
  const hasOwnFilter =
    Number(statusField(status, 'Seccomp')) > 0 &&
    ['Seccomp', 'Seccomp_filters'].some((name) => statusField(status, name) !== statusField(ownStatus, name));
  if (hasOwnFilter) return 'it has a seccomp filter, which might kill it for the calls that free a terminal';
  if (statusField(status, 'State')?.startsWith('Z')) return 'its main thread has exited';
  if (hasSignal(status, 'SigIgn', constants.signals.SIGTRAP)) {
    return 'it ignores SIGTRAP, which a debugger would undo';
  }
  return null;
}

function whyBinaryForbids(pid: number): string | null {
  const processor = processorOf(pid);
  if (processor === null) return 'Honk cannot read its executable';
  return processor === processorOf('self') ? null : 'it is built for another processor than Honk is';
}

function processorOf(pid: number | 'self'): string | null {
  const header = readBytes(`/proc/${pid}/exe`, 0, ELF.headerBytes);
  return header && `${header[ELF.classAt]} ${header[ELF.machineAt]}`;
}
