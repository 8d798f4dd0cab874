import * as z from 'zod';

export function parseRequest<Schema extends z.ZodType>(schema: Schema, argument: unknown): z.output<Schema> {
  const parsed = schema.safeParse(argument);
  if (parsed.success) return parsed.data;
  throw new Error(`The request is malformed: ${z.prettifyError(parsed.error)}`);
}
