import { expect, onTestFinished, test } from 'vitest';
import { DAY_MS, HOUR_MS, MIB, MINUTE_MS } from '../../../contract/units.ts';
import { History } from '../../../core/monitor/history/history.ts';
import { useStateFolder } from '../../../testing/agents.ts';
import { MemoryHistory } from './history.ts';

const START = Date.UTC(2026, 0, 1);
const holder = (name, megabytes) => ({ name, project: '~/shop', memory_bytes: megabytes * MIB });

function open() {
  const stored = new History(`${useStateFolder()}/history.db`, { mayRepair: true });
  onTestFinished(() => stored.close());
  const history = new MemoryHistory(stored);
  const record = (afterMs, agents, leftovers = []) =>
    stored.recordScan(START + afterMs, 60, (db) =>
      history.writeSample(db, START + afterMs, { agents, leftovers }),
    );
  return { history, record };
}
const span = (ms) => ({ start: START, end: START + ms });

test('the peak names who held it, copies together, and outlasts a smaller sample of its minute', () => {
  const { history, record } = open();
  record(0, []);
  expect(history.peak(span(HOUR_MS))).toBeUndefined();
  record(MINUTE_MS, [holder('codex', 100)], [holder('docs', 80), holder('docs', 80)]);
  record(MINUTE_MS + 1000, [holder('codex', 1)]);
  expect(history.peak(span(HOUR_MS))).toEqual({
    at: new Date(START + MINUTE_MS).toISOString(),
    agents_bytes: 100 * MIB,
    leftovers_bytes: 160 * MIB,
    holders: [
      { kind: 'leftover', count: 2, ...holder('docs', 160) },
      { kind: 'agent', count: 1, ...holder('codex', 100) },
    ],
  });
});

test('a chart breaks where no monitor watched', () => {
  const { history, record } = open();
  for (const minute of [0, 1, 30, 31]) record(minute * MINUTE_MS, [holder('codex', 1)]);
  expect(history.chart(span(HOUR_MS)).map((point) => point.agents_bytes)).toEqual([MIB, MIB, null, MIB, MIB]);
});

test('old samples are thinned to their peaks, and then forgotten', () => {
  const { history, record } = open();
  for (let minute = 0; minute < 20; minute++) {
    record(minute * MINUTE_MS, [holder('codex', minute === 3 ? 50 : 1)]);
  }
  history.thin(START + 3 * DAY_MS);
  expect(history.chart(span(HOUR_MS)).map((point) => point.agents_bytes / MIB)).toEqual([50, 1]);
  history.thin(START + 31 * DAY_MS);
  expect(history.chart(span(HOUR_MS))).toEqual([]);
});
