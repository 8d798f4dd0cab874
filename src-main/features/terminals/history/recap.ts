import type { Recap, Span } from '../../../contract/monitor/history.ts';
import { totalOf } from '../../../contract/terminals/history.ts';
import type { RecapPart } from '../../../core/feature.ts';
import type { History } from '../../../core/monitor/history/history.ts';
import { PoolHistory } from './pool-history.ts';

export function recapOfPool(stored: History, span: Span): RecapPart {
  const history = new PoolHistory(stored);
  return { peak: peakOf(history, span), measured: history.measuredWithin(span.start, span.end) };
}

function peakOf(history: PoolHistory, { start, end }: Span): Recap['peak'] {
  const fullest = history.sample('fullest', start, end);
  if (!fullest) return null;
  const holder = history.topHolder(fullest.time);
  const at = new Date(fullest.time).toISOString();
  return { total_ptys: totalOf(fullest), name: holder?.name ?? null, held_ptys: holder?.ptys ?? 0, at };
}
