import * as z from 'zod';

export const processRefSchema = z.object({
  pid: z.int().positive(),
  start_id: z.string().describe('Opaque start time; tells this process from a later one with its PID'),
});
export type ProcessRef = z.infer<typeof processRefSchema>;

export function refsOf(processes: ProcessRef[]): ProcessRef[] {
  return processes.map(({ pid, start_id }) => ({ pid, start_id }));
}

export function processKey({ pid, start_id: startId }: ProcessRef): string {
  return `${pid}:${startId}`;
}

export function isSameProcess(one: ProcessRef, other: ProcessRef | null): boolean {
  return one.pid === other?.pid && one.start_id === other.start_id;
}

export const programKindSchema = z.enum(['agent', 'host', 'other']);
export type ProgramKind = z.infer<typeof programKindSchema>;

export const commandOutlineSchema = z
  .string()
  .default('')
  .describe('The program, its script and the names of its flags. In a file, `command` is only this too.');

export const poolSchema = z.object({ used: z.int().nonnegative(), max: z.int().nonnegative() });
export type Pool = z.infer<typeof poolSchema>;
