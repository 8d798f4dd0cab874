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
