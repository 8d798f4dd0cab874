import { create } from 'zustand';
import { processKey, type ProcessRef } from '../../src-main/contract/processes/process.ts';

interface Browsing {
  query: string;
  /** The key of a leftover whose row shows its reasons. */
  opened: string | null;
}

/** Outside the view, so that the search survives a visit to another view. */
export const useLeftoverBrowsing = create<Browsing>(() => ({ query: '', opened: null }));

/** For a click that leads here from elsewhere, whose row an old search could hide. */
export function revealLeftover(subject: ProcessRef | undefined): void {
  useLeftoverBrowsing.setState({ query: '', opened: subject ? processKey(subject) : null });
}
