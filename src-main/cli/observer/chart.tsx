import { Box, Text } from 'ink';
import type { ReactElement } from 'react';
import { totalOf } from '../../contract/monitor/history.ts';
import { describeDuration } from '../../contract/text/quantities.ts';
import type { Reading } from './reading.ts';

const BLOCKS = ' ▁▂▃▄▅▆▇█';
const AXIS_WIDTH = 6;
/** Old history is thinned to a sample in this time; a longer wait between two is a gap. */
const MAX_WAIT_MS = 11 * 60_000;

export function Chart({
  reading,
  minutes,
  width,
  height,
}: {
  reading: Reading;
  minutes: number;
  width: number;
  height: number;
}): ReactElement {
  const columns = Math.max(1, width - AXIS_WIDTH);
  const step = (minutes * 60_000) / columns;
  const totals = Array.from({ length: columns }, (_, column) => {
    const end = reading.time - (columns - 1 - column) * step;
    const within = reading.samples.filter(({ time }) => time > end - step && time <= end);
    const earlier = reading.samples.findLast(({ time }) => time <= end && time > end - MAX_WAIT_MS);
    return Math.max(0, ...(within.length === 0 && earlier ? [earlier] : within).map(totalOf));
  });
  const peak = Math.max(1, ...totals);
  const block = (total: number, row: number): string =>
    BLOCKS[Math.max(0, Math.min(8, Math.ceil((total / peak) * height * 8) - (height - 1 - row) * 8))] ?? '';

  return (
    <Box flexDirection="column" flexShrink={0}>
      <Text dimColor wrap="truncate">
        PTYs in use, last {describeDuration(minutes * 60)}
        {reading.samples.length === 0 && ' (no history yet)'}
      </Text>
      {Array.from({ length: height }, (_, row) => (
        <Text key={row} wrap="truncate">
          <Text dimColor>
            {String(row === 0 ? peak : row === height - 1 ? 0 : '').padStart(AXIS_WIDTH - 1)}│
          </Text>
          <Text color="cyan">{totals.map((total) => block(total, row)).join('')}</Text>
        </Text>
      ))}
    </Box>
  );
}
