import * as z from 'zod';

const typeHint = z
  .string()
  .describe('bool, int, float or str; list[…] of one when it may be given several times');

const argumentSchema = z.object({
  name: z.string(),
  type_hint: typeHint,
  description: z.string(),
  required: z.boolean(),
});

const optionSchema = z.object({
  names: z.array(z.string()).describe('Its long name, then any short one'),
  type_hint: typeHint,
  long: z.string(),
  short: z.string().nullable(),
  value: z.string().nullable().describe('The name of its value; null for a switch'),
  description: z.string(),
  required: z.boolean(),
});

/** A command as the tools that index many CLIs know one. */
export const indexEntrySchema = z.object({
  area: z.string().describe('Its first word after honk'),
  tool: z.string().describe('The word before its last'),
  action: z.string().describe('Its last word'),
  full_path: z.array(z.string()),
  description: z.string(),
  arguments: z.array(argumentSchema),
  options: z.array(optionSchema),
});
export type IndexEntry = z.infer<typeof indexEntrySchema>;

const commandSchema = indexEntrySchema.extend({
  command: z.array(z.string()),
  summary: z.string(),
  exit_codes: z.record(z.string(), z.string()),
  examples: z.array(z.string()),
});

export const helpSchema = z.object({
  version: z.literal('1.0'),
  honk_version: z.string(),
  area: z.string().nullable(),
  command: z.array(z.string()).describe('honk, and the area if there is one'),
  description: z.string(),
  arguments: z.array(argumentSchema).describe('Empty unless the area is itself a command'),
  options: z.array(optionSchema).describe('Empty unless the area is itself a command'),
  commands: z.array(commandSchema),
});
export type Help = z.infer<typeof helpSchema>;
