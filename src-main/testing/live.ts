import { test, vi } from 'vitest';
import { Scene } from '../../e2e/support/scene.ts';

/** A test with real processes, in which this process is Honk. */
export const liveTest = test.extend({
  // oxlint-disable-next-line no-empty-pattern -- Vitest reads a fixture's dependencies from the pattern.
  async scene({}, provide) {
    const scene = new Scene();
    for (const name of ['HONK_STATE_DIR', 'HONK_CONFIG', 'HONK_SCOPE']) vi.stubEnv(name, scene.env[name]);
    await provide(scene);
    vi.unstubAllEnvs();
    await scene.close();
  },
});

/** The same remedy, with something that happens just after its last scan and before it acts. */
export function withMeanwhile(remedy, happen) {
  async function read(...args) {
    const view = await remedy.meter.read(...args);
    await happen();
    return view;
  }
  return { ...remedy, meter: { ...remedy.meter, read } };
}

/** The same scanner, with something that happens just before its scan of this number, from 1. */
export function beforeScan(scanner, number, happen) {
  let count = 0;
  async function scan(depth) {
    if (++count === number) await happen();
    return scanner.scan(depth);
  }
  return { ...scanner, scan };
}
