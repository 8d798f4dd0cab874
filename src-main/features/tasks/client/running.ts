import * as z from 'zod';
import { briefSchema, isLive } from '../../../contract/tasks/tasks.ts';
import type { RunningEntry } from '../protocol.ts';
import type { Host } from './host-client.ts';

const oldProjectsSchema = z.array(z.object({ root: z.string(), tasks: z.array(briefSchema) }));

/** The tasks that have a session in this host, whichever release it is of. */
export async function runningTasks(host: Host | null): Promise<RunningEntry[]> {
  if (!host) return [];
  if (!host.isOld) return host.call('host.running', null);
  const projects = await host.callFor(oldProjectsSchema, 'host.projects', null);
  return projects.flatMap(({ root, tasks }) =>
    tasks
      .filter(({ status }) => isLive(status))
      .map((task) => ({ ...task, project_root: root, stranded: false })),
  );
}
