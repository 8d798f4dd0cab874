import { create } from 'zustand';
import type { Sort } from './columns.ts';

interface Browsing {
  query: string;
  sort: Sort;
}

/** Outside the view, so that a look at another one loses neither. */
export const useBrowsing = create<Browsing>(() => ({
  query: '',
  sort: { key: 'pty_count', descending: true },
}));
