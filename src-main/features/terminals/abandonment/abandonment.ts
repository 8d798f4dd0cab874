import type { Signs } from './signs.ts';

const inUse = (sign: string): string => `it is in use: ${sign}`;
const unproven = (sign: string): string => `it may be in use: ${sign}`;

/** An agent is in use unless it is proved abandoned. Says which proof is missing, or null when none is. */
export function missingProof(signs: Signs): string | null {
  // 1. Nobody can reach it.
  if (signs.task) return inUse(`it is part of ${signs.task}`);
  if (signs.terminal) return inUse(`it is open in ${signs.terminal}`);
  if (signs.desktopApp) return unproven(`it belongs to the desktop app ${signs.desktopApp}`);
  if (signs.stream) return unproven(`its ${signs.stream.name} is ${signs.stream.leadsTo}`);
  if (signs.holdsDevTty) return unproven('it has /dev/tty open');

  // 2. Nothing works for it.
  if (signs.activePtys > 0) return inUse(`programs still run in ${signs.activePtys} of its terminals`);
  if (signs.descendant) return unproven(`${signs.descendant} runs under it`);

  // 3. It waits for nothing.
  if (signs.jobWord) return inUse(`it was started for one job (${signs.jobWord}), which it has not finished`);
  if (signs.mayHavePrompt) return unproven('it runs headless, with what looks like a prompt to work on');
  if (signs.isStopped) return unproven('it is stopped, and someone may mean to come back to it');
  if (signs.hasSocket) return unproven('it has a socket open, and may be waiting for its model');
  if (signs.hasPipe) return unproven('it has a pipe open, and may be waiting for another program');

  // 4. It does nothing.
  if (signs.usesCpu) return inUse('it is using the CPU');

  // What cannot be read is no proof.
  if (signs.unreadable) return unproven(`Honk cannot read ${signs.unreadable}`);
  return null;
}
