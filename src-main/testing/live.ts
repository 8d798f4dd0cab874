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
