import { LEAKED_PTYS } from '../leak.ts';
import { applyToLeaker, requireFreed, withLeaker } from '../trial.ts';

export function endLeaker(folder: string): Promise<string> {
  return withLeaker(folder, async (trial) => {
    const attempt = await applyToLeaker(trial, { remedy: 'end' });
    const ending = await trial.leaker.ended;
    if (ending !== 'SIGTERM') throw new Error(`the test program ended with ${ending}, and not with SIGTERM`);
    requireFreed(attempt, LEAKED_PTYS);
    return `it exited when asked to, which freed ${attempt.freed_ptys} terminals`;
  });
}
