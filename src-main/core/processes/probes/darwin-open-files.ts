import type { Descriptor, ObservedProcess, OpenFile } from '../observation.ts';

/** A descriptor as a closer look finds it. */
export type FoundFile = OpenFile | Descriptor;

/**
 * Leaves out the PTY descriptors that the observation lists. A number alone is not enough: it may
 * have been reused since, and nothing is known of a PTY that was opened since.
 */
export function withoutObservedPtys(
  files: FoundFile[] | null,
  { descriptors }: ObservedProcess,
): OpenFile[] | null {
  if (!files || !descriptors) return null;
  const observedByFd = new Map(descriptors.map((each) => [each.fd, each]));
  return files.flatMap((file): OpenFile[] => {
    if ('kind' in file) return [file];
    const observed = observedByFd.get(file.fd);
    const isObserved = observed?.pty === file.pty && observed.end === file.end;
    return isObserved ? [] : [{ fd: file.fd, kind: 'other' }];
  });
}
