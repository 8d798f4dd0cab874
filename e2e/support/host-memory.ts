import { existsSync, readFileSync, rmSync } from 'node:fs';
import { ROOT } from './scene.ts';
import { until } from './until.ts';

/**
 * Starts the session host, and returns a function that reads its memory just after a full collection. At any other
 * moment it may include 100 MB of garbage, which V8 collects when it likes.
 */
export async function startMeasuredHost(scene, repo) {
  const report = `${scene.home}/memory.json`;
  const env = {
    NODE_OPTIONS: `--expose-gc --require ${JSON.stringify(`${ROOT}/e2e/fixtures/memory-report.cjs`)}`,
    MEMORY_REPORT: report,
  };
  await repo.agency(['daemon', 'start'], { env, reject: true });

  return async () => {
    rmSync(report, { force: true });
    process.kill(await repo.hostPid(), 'SIGUSR2');
    await until(() => existsSync(report));
    const { rss, heapUsed, external } = JSON.parse(readFileSync(report, 'utf8'));
    return { resident: rss, kept: heapUsed + external };
  };
}
