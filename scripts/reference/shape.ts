import * as z from 'zod';

type Schema = z.core.JSONSchema.JSONSchema;

/** A schema on one line, such as `{id: integer, title?: string}`. */
export function shapeOf(schema: z.ZodType, io: 'input' | 'output'): string {
  return describe(z.toJSONSchema(schema, { io, unrepresentable: 'any' }));
}

function describe(schema: Schema | boolean | undefined): string {
  if (typeof schema !== 'object') return 'any';
  const choices = schema.anyOf ?? schema.oneOf;
  if (choices) return [...new Set(choices.map(describe))].join(' | ');
  if (schema.allOf) return schema.allOf.map(describe).join(' & ');
  if (schema.enum) return schema.enum.map((value) => JSON.stringify(value)).join(' | ');
  if ('const' in schema) return JSON.stringify(schema.const);
  if (schema.type === 'array') return `[${[schema.items].flat().map(describe).join(', ')}]`;
  if (schema.type === 'object') return describeObject(schema);
  return [schema.type ?? 'any'].flat().join(' | ');
}

function describeObject({ properties, required = [], additionalProperties }: Schema): string {
  if (!properties) return `{NAME: ${describe(additionalProperties)}}`;
  const fields = Object.entries(properties).map(
    ([name, field]) => `${name}${required.includes(name) ? '' : '?'}: ${describe(field)}`,
  );
  return `{${fields.join(', ')}}`;
}
