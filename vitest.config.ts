import { defineConfig } from 'vitest/config';
import { GATED, UNMEASURED } from './src-main/testing/coverage-gate.ts';

export default defineConfig({
  test: {
    include: ['{src-*,scripts}/**/*.test.ts'],
    // Some tests count real PTYs, and they share one pool.
    fileParallelism: false,
    isolate: false,
    testTimeout: 60_000,
    coverage: {
      include: Object.keys(GATED),
      exclude: ['**/testing/**', '**/*.d.ts', ...UNMEASURED],
      reporter: [['text', { skipFull: true }]],
      thresholds: GATED,
    },
  },
});
