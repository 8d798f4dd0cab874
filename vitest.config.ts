import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['src-*/**/*.test.ts'],
    // Some tests count real PTYs, and they share one pool.
    fileParallelism: false,
    isolate: false,
    testTimeout: 60_000,
    coverage: {
      include: ['src-main/{core/processes,core/remedies,features/terminals}/**/*.ts'],
      // The inspector's client is a process of its own, which the tests of the CLI cover.
      exclude: ['**/testing/**', '**/inspector/{main,evaluate}.ts'],
      reporter: [['text', { skipFull: true }]],
      thresholds: { lines: 90, statements: 90, functions: 90, branches: 90 },
    },
  },
});
