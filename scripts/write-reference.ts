// usage: npm run reference
import { writeFileSync } from 'node:fs';
import { referencePages } from './reference/pages.ts';

for (const [file, text] of await referencePages()) writeFileSync(file, text);
