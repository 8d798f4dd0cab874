import type { App } from '../../contract/hung/hung.ts';
import { whyProtected, type Scan } from '../../core/processes/scan.ts';

export function whyNoQuit(scan: Scan, { pid, cause }: App): string | null {
  const subject = scan.tree.get(pid);
  if (!subject) return null;
  const isHeld = cause === 'debugger' && subject.state === 'stopped';
  return (
    whyProtected(scan, subject) ?? (isHeld ? 'the debugger has paused it. Detach the debugger first' : null)
  );
}
