import { defineConfig } from '@playwright/test';

export default defineConfig({
  // The tests count real PTYs, and they share one pool.
  workers: 1,
  timeout: Number(process.env.HONK_TEST_TIMEOUT ?? 120_000),
  expect: { timeout: 20_000 },
  forbidOnly: Boolean(process.env.CI),
  reporter: 'list',
  projects: ['cli', 'manual', 'pictures', 'faults', 'native', 'app', 'packages', 'machine'].map((name) => ({
    name,
    testDir: `e2e/${name}`,
    // A run empties this folder, and two suites run at once.
    outputDir: `test-results/${name}`,
  })),
});
