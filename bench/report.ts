import { LIMITS } from './limits.ts';

const rows = new Map();

/** Notes one run's result. Its figure is Honk's over the peer's, or Honk's own where there is no peer. */
export function report(measure, { honk, peer, unit }) {
  const atMost = LIMITS[measure];
  if (atMost === undefined) throw new Error(`bench/limits.ts has no limit for "${measure}".`);
  const run = { honk, peer, figure: peer ? honk / peer : honk };
  const row = rows.get(measure) ?? { unit, atMost, runs: [] };
  row.runs.push(run);
  rows.set(measure, row);
  console.error(`${measure}: ${describeRun(run, unit)}`);
}

export function printTable() {
  console.log('\n| Measure | At most | Result | Range of runs |\n| --- | --- | --- | --- |');
  for (const [measure, { unit, atMost, runs }] of rows) {
    const sorted = runs.toSorted((a, b) => a.figure - b.figure);
    const middle = sorted[sorted.length >> 1];
    const target = middle.peer ? atMost : `${atMost} ${unit}`;
    const misses = runs.filter(({ figure }) => figure > atMost).length;
    const verdict = middle.figure > atMost ? ' **missed**' : '';
    const strays = misses > 0 && misses < runs.length ? ` (${misses} over)` : '';
    const range = `${rounded(sorted[0].figure)}–${rounded(sorted.at(-1).figure)}${strays}`;
    console.log(
      `| ${measure} | ${target} | ${describeRun(middle, unit)}${verdict} | ${runs.length > 1 ? range : 'one run'} |`,
    );
  }
}

function describeRun({ honk, peer, figure }, unit) {
  const own = `${rounded(honk)} ${unit}`;
  return peer ? `${rounded(figure)} (${own} against ${rounded(peer)} ${unit})` : own;
}

function rounded(value) {
  return Number(value.toPrecision(3));
}
