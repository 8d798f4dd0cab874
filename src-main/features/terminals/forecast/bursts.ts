// A trend says what will go on. Someone who opens 250 shells at once has used them up, and is not going to again.

/** A burst lasts for a small part of a window, and falls into at most two of these. */
const PARTS = 8;
const MOST_PARTS_OF_A_BURST = 2;
/** Steady growth varies less than this from part to part. Bursts that keep coming are growth too. */
const BURST_FACTOR = 3;
/** Less is a few tabs, which the median of the slopes shrugs off. */
const MIN_BURST = 10;

export interface GridPoint {
  x: number;
  y: number;
}

/** On the grid's `x`. */
export interface Burst {
  from: number;
  to: number;
}

/** Takes an even grid. In its place each burst gets the growth that is usual for the rest. */
export function withoutBursts(grid: GridPoint[]): { grid: GridPoint[]; bursts: Burst[] } {
  const cellsPerPart = (grid.length - 1) / PARTS;
  const parts = Array.from({ length: PARTS }, (_, index) => {
    const points = grid.slice(index * cellsPerPart, (index + 1) * cellsPerPart + 1);
    const [first = { x: 0, y: 0 }] = points;
    const last = points.at(-1) ?? first;
    return { from: first.x, to: last.x, rise: last.y - first.y };
  });
  const rises = parts.map(({ rise }) => Math.max(0, rise)).toSorted((a, b) => b - a);
  const ceiling = BURST_FACTOR * (rises[MOST_PARTS_OF_A_BURST] ?? 0) + MIN_BURST;
  const usualPerCell = (rises[PARTS / 2] ?? 0) / cellsPerPart;
  const bursts = parts.filter(({ rise }) => rise > ceiling);

  let y = 0;
  const calmed = grid.map((point, index) => {
    const isInBurst = bursts.some(({ from, to }) => point.x > from && point.x <= to);
    y += isInBurst ? usualPerCell : point.y - (grid[index - 1] ?? point).y;
    return { x: point.x, y };
  });
  return { grid: calmed, bursts };
}
