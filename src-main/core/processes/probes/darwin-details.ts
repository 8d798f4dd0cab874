import type { ByProcess } from '../details.ts';
import type { ObservedProcess } from '../observation.ts';

/** Leaves out other users' processes, and those that the scan found behind a dead mount, where a reader would stick. */
export function onlyReadable(subjects: ObservedProcess[]): ObservedProcess[] {
  return subjects.filter(({ descriptors, state }) => descriptors !== null && state !== 'zombie');
}

/** Leaves out each process for which `read` gives nothing. */
export function readEach<Detail>(
  subjects: ObservedProcess[],
  read: (subject: ObservedProcess) => Detail | undefined,
): ByProcess<Detail> {
  const found: ByProcess<Detail> = new Map();
  for (const subject of subjects) {
    const detail = read(subject);
    if (detail !== undefined) found.set(subject, detail);
  }
  return found;
}
