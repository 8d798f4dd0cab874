import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { publishedSchemas } from './published.ts';

test.each(publishedSchemas())('schemas/%s is current (npm run schemas)', (file, schema) => {
  expect(JSON.parse(readFileSync(`schemas/${file}`, 'utf8'))).toEqual(schema);
});
