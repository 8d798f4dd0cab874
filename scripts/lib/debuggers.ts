import { existsSync, readFileSync } from 'node:fs';
import which from 'which';

export const DEBUGGERS = ['gdb', 'lldb'] as const;
const YAMA_SCOPE = '/proc/sys/kernel/yama/ptrace_scope';

/** Why this debugger cannot attach to a test's processes on Linux, or null when it can. */
export function debuggerObstacle(name: (typeof DEBUGGERS)[number]): string | null {
  if (!which.sync(name, { nothrow: true })) return `Install ${name}.`;
  // Even root is an ordinary user in the sandbox.
  const isForbidden = existsSync(YAMA_SCOPE) && Number(readFileSync(YAMA_SCOPE, 'utf8')) > 0;
  return isForbidden ? 'Yama forbids it. Allow it with: sudo sysctl kernel.yama.ptrace_scope=0' : null;
}
