import { expect, test } from 'vitest';
import { putInWords } from '../../../contract/text/phrasebook.ts';
import { GIB, MINUTE_MS } from '../../../contract/units.ts';
import { nextEpisodes } from '../../../core/monitor/alerts/episodes.ts';
import { Alarms, LEFTOVER_EVENTS } from './alerts.ts';

const SHARED = {
  pid: 2000,
  start_id: 'a',
  pids: [2000],
  project: '~/shop',
  task: null,
  ports: [3000],
  cpu_percent: 0,
};
const leftover = (more) => ({
  ...SHARED,
  name: 'vite',
  agent: 'claude',
  kind: 'job',
  action: 'manual',
  memory_bytes: 0,
  ...more,
});
const agent = (gib, duplicates = []) => ({ ...SHARED, name: 'codex', memory_bytes: gib * GIB, duplicates });

/** The alerts of a machine with 30 GB, from one scan a minute, each as [minute, words]. */
function alertsOver(scans) {
  const alarms = new Alarms();
  let open = [];
  return scans.flatMap((scan, minute) => {
    const found = { leftovers: [], agents: [], total_memory_bytes: 30 * GIB, ...scan };
    const episodes = nextEpisodes(open, alarms.review(found, minute * MINUTE_MS));
    open = episodes.open;
    return episodes.begun.map(({ event }) => [minute, putInWords(LEFTOVER_EVENTS, event)]);
  });
}
const titlesOver = (scans) => alertsOver(scans).map(([minute, { title }]) => [minute, title]);
const ofLeftovers = (key, values, more) =>
  values.map((value) => ({ leftovers: [leftover({ [key]: value, ...more })] }));

test('leftovers raise one alert above a tenth of the memory, however they hover there', () => {
  const sizes = [2.9, 3.1, 2.9, 3.1, 1, 3.3].map((gib) => gib * GIB);
  expect(titlesOver(ofLeftovers('memory_bytes', sizes))).toEqual([
    [1, 'Leftovers hold 3.1 GB, 10% of the memory'],
    [5, 'Leftovers hold 3.3 GB, 11% of the memory'],
  ]);
});

test('a leftover must use most of a core for five minutes on end', () => {
  const percents = [90, 90, 90, 90, 5, 90, 90, 90, 90, 90, 90, 45, 90];
  expect(titlesOver(ofLeftovers('cpu_percent', percents))).toEqual([
    [10, 'vite has used most of a core for 5 minutes'],
  ]);
});

test('one that is kept, and a quiet dev server, raise none', () => {
  expect(
    titlesOver(ofLeftovers('cpu_percent', Array(9).fill(100), { action: 'kept', memory_bytes: 20 * GIB })),
  ).toEqual([]);
  expect(titlesOver(ofLeftovers('cpu_percent', Array(9).fill(1), { memory_bytes: GIB }))).toEqual([]);
});

test('an agent above a third is named with its pile, by an outline alone', () => {
  const pile = { command: 'docs --key s3cret', command_outline: 'docs --key …', count: 900 };
  const [[, { title, body }], ...others] = alertsOver(
    [9, 11, 9, 11].map((gib) => ({ agents: [agent(gib, [pile])] })),
  );
  expect([title, others]).toEqual(['codex and what it runs hold 11.0 GB, 37% of the memory', []]);
  expect(body).toContain('900 copies of docs --key ….');
});

test('steady growth is foreseen, once, and one jump or slow growth is not', () => {
  const over = (sizeAt) =>
    titlesOver(Array.from({ length: 24 }, (_, minute) => ({ agents: [agent(sizeAt(minute))] })));
  expect(over((minute) => minute / 2)).toEqual([
    [6, 'codex is on course to fill the memory in about 54 minutes'],
  ]);
  expect(over((minute) => (minute < 5 ? 1 : 9))).toEqual([]);
  expect(over((minute) => minute / 4)).toEqual([]);
});
