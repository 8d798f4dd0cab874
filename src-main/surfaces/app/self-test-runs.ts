import type { SelfTest, Step } from '../../contract/self-test/self-test.ts';
import { loginEnvironment } from '../../system/login-environment.ts';
import { runSelfTest } from '../self-test/launch.ts';
import type { Dashboard } from './dashboard.ts';

/** The dashboard's self-test. Only the latest goes on, and only while its window is open. */
export class SelfTestRuns {
  readonly #dashboard: Dashboard;
  #latest: AbortController | null = null;

  constructor(dashboard: Dashboard) {
    this.#dashboard = dashboard;
    dashboard.on('closed', () => this.stop());
  }

  async run(): Promise<SelfTest> {
    this.stop();
    this.#latest = new AbortController();
    const { signal } = this.#latest;
    const onStep = (step: Step): void => {
      if (!signal.aborted) this.#dashboard.push('selfTestStep', step);
    };

    // A task's git is found there too.
    const { PATH } = await loginEnvironment();
    return runSelfTest({ signal, onStep, searchPath: PATH });
  }

  stop(): void {
    this.#latest?.abort();
  }
}
