import { idle, responsiveness, table } from './app.ts';
import { changes } from './changes.ts';
import { popover } from './popover.ts';
import { release } from './release.ts';
import { endurance, scan } from './scanning.ts';
import { hook, session } from './sessions.ts';

const parts = { scan, endurance, idle, responsiveness, popover, table, changes, session, hook, release };
const wanted = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(parts);
const unknown = wanted.find((name) => !(name in parts));
if (unknown) throw new Error(`There is no part "${unknown}". Choose from: ${Object.keys(parts).join(', ')}.`);

console.log('| Measure | At most | Result |\n| --- | --- | --- |');
for (const name of wanted) await parts[name]();
process.exit();
