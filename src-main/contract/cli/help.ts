import * as z from 'zod';

const commandSchema = z.object({
  command: z.array(z.string()),
  summary: z.string(),
  arguments: z.array(z.object({ name: z.string(), description: z.string(), required: z.boolean() })),
  options: z.array(
    z.object({
      long: z.string(),
      short: z.string().nullable(),
      value: z.string().nullable().describe('The name of its value; null for a switch'),
      description: z.string(),
    }),
  ),
  exit_codes: z.record(z.string(), z.string()),
  examples: z.array(z.string()),
});

export const helpSchema = z.object({
  version: z.literal('1.0'),
  honk_version: z.string(),
  area: z.string().nullable(),
  commands: z.array(commandSchema),
});
export type Help = z.infer<typeof helpSchema>;
