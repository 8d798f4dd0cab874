import * as z from 'zod';

export const programKindSchema = z.enum(['agent', 'host', 'other']);
export type ProgramKind = z.infer<typeof programKindSchema>;

export const commandOutlineSchema = z
  .string()
  .default('')
  .describe('The program, its script and the names of its flags. In a file, `command` is only this too.');

export const poolSchema = z.object({ used: z.int().nonnegative(), max: z.int().nonnegative() });
export type Pool = z.infer<typeof poolSchema>;
