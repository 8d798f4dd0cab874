import { setFlagsFromString } from 'node:v8';

/** A sixteenth of V8's own. Any lower, and compiling costs more than it saves. */
const INTERRUPT_BUDGET = 4000;

/**
 * For a process that passes keys on. Node 20 would optimise their path only after many thousands of them, and until
 * then each takes half as long again. Later versions have a compiler that starts sooner, and no such flag.
 */
export function optimiseEarly(): void {
  if (process.versions.node.startsWith('20.')) setFlagsFromString(`--interrupt-budget=${INTERRUPT_BUDGET}`);
}
