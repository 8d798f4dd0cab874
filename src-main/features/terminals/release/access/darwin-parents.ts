import { commandName, isShell } from '../../../../core/processes/invocation.ts';
import type { ObservedProcess } from '../../../../core/processes/observation.ts';

// On macOS a debugger becomes the parent of the process that it attaches to. A parent that asks after its
// child in that moment is told that it has none, and may take it for gone.

const LAUNCHD_PID = 1;
/** Beside the shells, these ask only once the kernel has told them of an exit. */
const PATIENT_PARENTS = new Set(['login', 'tmux', 'node', 'Honk', 'honk-sessions', 'Electron']);

/** As a clause that can follow "since". Null when the parent is known to sit out the pause. */
export function riskToParent(parent: ObservedProcess | undefined): string | null {
  if (parent && isPatient(parent)) return null;
  const who = parent ? `its parent (PID ${parent.pid})` : 'its parent';
  return `macOS hides a process from its parent while a debugger has it, and ${who} might take it for gone`;
}

function isPatient(parent: ObservedProcess): boolean {
  return parent.pid === LAUNCHD_PID || isShell(parent) || PATIENT_PARENTS.has(commandName(parent));
}
