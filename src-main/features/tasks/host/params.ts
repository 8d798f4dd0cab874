import type * as z from 'zod';
import { refusal } from '../refusals/refusal.ts';

export function parseParams<Schema extends z.ZodType>(schema: Schema, params: unknown): z.infer<Schema> {
  const result = schema.safeParse(params);
  if (result.success) return result.data;
  const problems = result.error.issues.map(({ path, message }) => {
    const field = path.join('.') || 'params';
    return `${field}: ${message}`;
  });
  throw refusal('badParams', { cause: problems.join('; ') });
}
