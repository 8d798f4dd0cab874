import { writeFileSync } from 'node:fs';
import { publishedSchemas } from '../src-main/contract/cli/published.ts';

for (const [file, schema] of publishedSchemas()) {
  writeFileSync(`schemas/${file}`, `${JSON.stringify(schema, null, 2)}\n`);
}
