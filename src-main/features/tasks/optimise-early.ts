import { setFlagsFromString } from 'node:v8';

/** A sixteenth of V8's own. Any lower, and compiling costs more than it saves. */
const INTERRUPT_BUDGET = 4000;

/**
 * For a process that passes keys on. Node 20 would optimise their path only after many thousands of them. Later
 * versions have a compiler that starts sooner, and no such flag.
 * It leans on a V8 flag, and stays because the median keystroke echo takes a quarter longer without it.
 */
export function optimiseEarly(): void {
  if (process.versions.node.startsWith('20.')) setFlagsFromString(`--interrupt-budget=${INTERRUPT_BUDGET}`);
}
