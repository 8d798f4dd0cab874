import { create } from 'zustand';
import type { Activity } from '../../src-main/contract/monitor/history.ts';
import { DAY_MS } from '../../src-main/contract/units.ts';
import { hasEveryWord } from '../components/search-words.ts';
import { wordsOf } from './activity-row.tsx';

export const FILTERS = {
  All: () => true,
  Problems: ({ severity }) => severity !== 'info',
  Actions: ({ kind }) => kind === 'kill',
  'Pauses and snoozes': ({ kind }) => kind === 'pause' || kind === 'snooze',
} satisfies Record<string, (item: Activity) => boolean>;
export type Filter = keyof typeof FILTERS;

interface Narrowing {
  filter: Filter;
  query: string;
}

export const EVERY_ROW: Narrowing = { filter: 'All', query: '' };

/** It outlasts a visit to another view. */
export const useNarrowing = create<Narrowing>(() => EVERY_ROW);

/** A row must have every word of the query, in itself or in the heading of its day. */
export function narrow(items: Activity[], { filter, query }: Narrowing): Activity[] {
  const kept = items.filter(FILTERS[filter]);
  if (query.trim() === '') return kept;

  const matches = hasEveryWord(query);
  return kept.filter((item) => matches([nameOfDay(item.time), ...wordsOf(item)]));
}

/** Made once, since a search names the day of thousands of rows at each key. */
const LONG_DATE = new Intl.DateTimeFormat([], { dateStyle: 'full' });
/** A day may have 23 or 25 hours, and still a day before its noon is the day before. */
const NOON = 12;

export function nameOfDay(time: number): string {
  const noon = new Date().setHours(NOON, 0, 0, 0);
  const day = new Date(time).toDateString();
  if (day === new Date(noon).toDateString()) return 'Today';
  if (day === new Date(noon - DAY_MS).toDateString()) return 'Yesterday';
  return LONG_DATE.format(time);
}
