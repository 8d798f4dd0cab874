import { MAX_OWNERS } from '../../src-main/contract/terminals/history.ts';
import type { ProcessReport } from '../../src-main/contract/terminals/usage.ts';

/** Null when there are samples enough to draw one. `processes` is in the order of the scan, largest first. */
export function whyNoTrend(
  subject: ProcessReport,
  processes: ProcessReport[],
  samples: number,
): string | null {
  if (samples > 1) return null;
  if (subject.owned_count === 0) return 'No trend: Honk records only processes that own a terminal.';
  const owners = processes.filter(({ owned_count: owned }) => owned > 0);
  const isRecorded = owners.slice(0, MAX_OWNERS).some(({ pid }) => pid === subject.pid);
  if (!isRecorded) return `No trend: Honk records only the ${MAX_OWNERS} largest owners of terminals.`;
  if (samples === 0) return 'No trend: the history has no record of it in the last hour.';
  return 'No trend yet: that takes a second scan within the hour.';
}
