import type { Terminals } from './leftovers/survey.ts';

// What one feature needs of another, where a command wants it without loading every feature.

/** Few machines have an agent whose terminal has closed, so the ledger is loaded only for one. */
export const TERMINALS: Terminals = {
  async missingProofs(...question) {
    const { missingProofs } = await import('./terminals/abandonment/proofs.ts');
    return missingProofs(...question);
  },
};
