import { idle, responsiveness, table } from './app.ts';
import { changes } from './changes.ts';
import { release } from './release.ts';
import { endurance, scan } from './scanning.ts';
import { session } from './sessions.ts';

const parts = { scan, endurance, idle, responsiveness, table, changes, session, release };
const wanted = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(parts);
const unknown = wanted.find((name) => !(name in parts));
if (unknown) throw new Error(`There is no part "${unknown}". Choose from: ${Object.keys(parts).join(', ')}.`);

console.log('| Measure | At most | Result |\n| --- | --- | --- |');
for (const name of wanted) await parts[name]();
process.exit();
