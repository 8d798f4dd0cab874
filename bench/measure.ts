import { parseArgs } from 'node:util';
import { responsiveness, table } from './app.ts';
import { changes } from './changes.ts';
import { idle } from './idle.ts';
import { leftovers } from './leftovers.ts';
import { popover } from './popover.ts';
import { release } from './release.ts';
import { printTable } from './report.ts';
import { endurance, scan } from './scanning.ts';
import { hook, session } from './sessions.ts';
import { statuses } from './statuses.ts';

const parts = {
  scan,
  leftovers,
  endurance,
  idle,
  responsiveness,
  popover,
  table,
  changes,
  session,
  hook,
  statuses,
  release,
};
const { values, positionals } = parseArgs({
  options: { runs: { type: 'string', default: '1' } },
  allowPositionals: true,
});
if (!/^[1-9]\d*$/.test(values.runs)) throw new Error('--runs takes a whole number, from 1.');
const wanted = positionals.length > 0 ? positionals : Object.keys(parts);
const unknown = wanted.find((name) => !(name in parts));
if (unknown) throw new Error(`There is no part "${unknown}". Choose from: ${Object.keys(parts).join(', ')}.`);

for (let run = 0; run < Number(values.runs); run++) {
  for (const name of wanted) await parts[name]();
}
printTable();
process.exit();
