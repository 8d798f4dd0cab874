import { Box, Text } from 'ink';
import type { ReactElement } from 'react';
import { describeDuration } from '../../../contract/text/quantities.ts';
import { MINUTE_MS, MINUTE_SECS } from '../../../contract/units.ts';
import { columnTotals } from './columns.ts';
import type { Reading } from './reading.ts';

const BLOCKS = ' ▁▂▃▄▅▆▇█';
const STEPS_PER_ROW = BLOCKS.length - 1;
/** Five digits and the axis itself. */
const AXIS_WIDTH = 6;
/** On the baseline, so that a gap does not look like an empty pool. */
const UNMEASURED = '·';

interface Props {
  reading: Reading;
  minutes: number;
  width: number;
  height: number;
}

export function Chart({ reading, minutes, width, height }: Props): ReactElement {
  const columns = Math.max(1, width - AXIS_WIDTH);
  const totals = columnTotals(reading, minutes * MINUTE_MS, columns);
  const peak = Math.max(1, ...totals.map((total) => total ?? 0));
  const block = (total: number | null, row: number): string => {
    if (total === null) return row === height - 1 ? UNMEASURED : ' ';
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
        Terminals taken, last {describeDuration(minutes * MINUTE_SECS)}
        {reading.samples.length === 0 && ' (no history yet)'}
        {reading.samples.length > 0 && totals.includes(null) && ` (${UNMEASURED} is not measured)`}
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
