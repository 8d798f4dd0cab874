import { Box, Text } from 'ink';
import type { ReactElement } from 'react';
import { totalOf } from '../../contract/monitor/history.ts';
import { describeDuration } from '../../contract/text/quantities.ts';
import { MINUTE_MS, MINUTE_SECS } from '../../contract/units.ts';
import type { Reading } from './reading.ts';

const BLOCKS = ' ▁▂▃▄▅▆▇█';
const STEPS_PER_ROW = BLOCKS.length - 1;
/** Five digits and the axis itself. */
const AXIS_WIDTH = 6;
/** Old history is thinned to a sample in this time; a longer wait between two is a gap. */
const MAX_WAIT_MINUTES = 11;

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
  const step = (minutes * MINUTE_MS) / columns;
  const totals = Array.from({ length: columns }, (_, column) => {
    const end = reading.time - (columns - 1 - column) * step;
    const within = reading.samples.filter(({ time }) => time > end - step && time <= end);
    const earlier = reading.samples.findLast(
      ({ time }) => time <= end && time > end - MAX_WAIT_MINUTES * MINUTE_MS,
    );
    const shown = within.length === 0 && earlier ? [earlier] : within;
    return Math.max(0, ...shown.map(totalOf));
  });
  const peak = Math.max(1, ...totals);
  const block = (total: number, row: number): string => {
    const barSteps = Math.ceil((total / peak) * height * STEPS_PER_ROW);
    const stepsBelow = (height - 1 - row) * STEPS_PER_ROW;
    const stepsInRow = Math.max(0, Math.min(STEPS_PER_ROW, barSteps - stepsBelow));
    return BLOCKS[stepsInRow] ?? '';
  };
  const axisLabel = (row: number): string => {
    if (row === 0) return String(peak);
    return row === height - 1 ? '0' : '';
  };

  return (
    <Box flexDirection="column" flexShrink={0}>
      <Text dimColor wrap="truncate">
        PTYs in use, last {describeDuration(minutes * MINUTE_SECS)}
        {reading.samples.length === 0 && ' (no history yet)'}
      </Text>
      {Array.from({ length: height }, (_, row) => (
        <Text key={row} wrap="truncate">
          <Text dimColor>{axisLabel(row).padStart(AXIS_WIDTH - 1)}│</Text>
          <Text color="cyan">{totals.map((total) => block(total, row)).join('')}</Text>
        </Text>
      ))}
    </Box>
  );
}
