import type { Limit } from './limit.ts';

export function describePersistence({ persisted, persisted_max: max, persist_file: file }: Limit): string {
  if (!persisted) return 'Honk sets no limit at boot.';
  return max === null
    ? `${file} exists, but Honk can read no limit in it.`
    : `${file} sets it to ${max} at boot.`;
}
