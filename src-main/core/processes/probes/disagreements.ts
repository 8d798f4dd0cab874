import type { Observation, ObservedProcess } from '../observation.ts';

const ASPECTS: Record<string, (subject: ObservedProcess) => unknown> = {
  'start time': ({ startId }) => startId,
  parent: ({ parentPid }) => parentPid,
  terminal: ({ controllingPty }) => controllingPty,
  PTYs: ({ descriptors }) =>
    (descriptors ?? [])
      .map(({ end, pty }) => `${end} ${pty}`)
      .sort()
      .join(', '),
};

/** Where two probes differ about the processes that both saw. */
export function disagreements(first: Observation, second: Observation): string[] {
  const others = new Map(second.processes.map((each) => [each.pid, each]));
  const limits =
    first.pool.max === second.pool.max ? [] : [`the limit: ${first.pool.max} or ${second.pool.max}`];
  return limits.concat(
    first.processes.flatMap((one) => {
      const other = others.get(one.pid);
      if (!other || [one.state, other.state].includes('zombie')) return [];
      return Object.entries(ASPECTS)
        .filter(([, read]) => read(one) !== read(other))
        .map(
          ([aspect, read]) =>
            `the ${aspect} of PID ${one.pid}: ${read(one) || 'none'} or ${read(other) || 'none'}`,
        );
    }),
  );
}
