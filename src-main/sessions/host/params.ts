import type * as z from 'zod';
import { refusal } from '../errors.ts';

export function parseParams<Schema extends z.ZodType>(schema: Schema, params: unknown): z.infer<Schema> {
  const result = schema.safeParse(params);
  if (result.success) return result.data;
  throw refusal(
    'params',
    result.error.issues.map(({ path, message }) => `${path.join('.') || 'params'}: ${message}`).join('; '),
  );
}
