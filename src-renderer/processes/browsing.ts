import { create } from 'zustand';
import type { Sort } from './columns.ts';

interface Browsing {
  query: string;
  sort: Sort;
}

/** Outside the view, so that the search and the order survive a visit to another view. */
export const useBrowsing = create<Browsing>(() => ({
  query: '',
  sort: { key: 'pty_count', descending: true },
}));
