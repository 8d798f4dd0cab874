import type { Health } from '../../contract/monitor/findings.ts';

/** The layout of the tray's sprite sheets in `assets`: a row for each health, a column for each level. */
export const TRAY_SHEET: { cell: number; levels: number; rows: Health[] } = {
  cell: 44, // A menu bar's 22 points, at twice the density.
  levels: 6,
  rows: ['ok', 'attention', 'critical', 'unknown'],
};
