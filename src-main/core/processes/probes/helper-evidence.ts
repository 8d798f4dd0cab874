import * as z from 'zod';
import { parseEnvironment, TELLING_VARIABLES } from '../observation.ts';
import type { EvidenceByProcess, ObservedProcess } from '../observation.ts';
import { withoutObservedPtys, type FoundFile } from './darwin-open-files.ts';

const fileSchema = z.union([
  z.object({ fd: z.int(), kind: z.enum(['null device', 'file', 'socket', 'pipe', 'own pipe', 'other']) }),
  z.object({ fd: z.int(), kind: z.enum(['master', 'slave']), index: z.int() }),
]);
const rowSchema = z.object({
  pid: z.int().positive(),
  start_secs: z.int(),
  has_terminal: z.boolean(),
  traced: z.boolean(),
  files: z.array(fileSchema).optional(),
  environment: z.array(z.string()).optional(),
  cpu_secs: z.number().optional(),
});
export const examinationSchema = z.object({ variables: z.array(z.string()), processes: z.array(rowSchema) });

export function toEvidence(
  { variables, processes }: z.infer<typeof examinationSchema>,
  subjects: ObservedProcess[],
): EvidenceByProcess {
  // A variable that an older helper does not look for would seem to be unset.
  const overlooked = TELLING_VARIABLES.find((name) => !variables.includes(name));
  if (overlooked) throw new Error(`the helper does not look for ${overlooked}; build it again`);

  const rows = new Map(processes.map((row) => [row.pid, row]));
  const found: EvidenceByProcess = new Map();
  for (const subject of subjects) {
    const row = rows.get(subject.pid);
    if (!row || String(row.start_secs) !== subject.startId) continue;
    found.set(subject, {
      openFiles: withoutObservedPtys(row.files?.map(toFoundFile) ?? null, subject),
      environment: row.environment ? parseEnvironment(row.environment) : null,
      cpuTime: row.cpu_secs ?? null,
      hasTerminal: row.has_terminal,
      isBeingDebugged: row.traced,
    });
  }
  return found;
}

function toFoundFile(file: z.infer<typeof fileSchema>): FoundFile {
  return 'index' in file ? { fd: file.fd, pty: String(file.index), end: file.kind } : file;
}
