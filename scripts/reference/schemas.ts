import { publishedSchemas } from '../../src-main/contract/cli/published.ts';
import { code, table } from './markdown.ts';

export function schemaFiles(): string {
  const rows = publishedSchemas().map(([file, schema]) => [
    `[${code(file)}](../../schemas/${file})`,
    (schema as { title: string }).title,
  ]);
  return table(['Schema', 'Describes'], rows);
}
