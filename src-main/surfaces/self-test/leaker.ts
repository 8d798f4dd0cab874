import { spawn, type ChildProcessWithoutNullStreams } from 'node:child_process';
import { createInterface } from 'node:readline';
import { errorMessage } from '../../contract/text/display-text.ts';
import { SELF_TEST_LEAKER } from '../../core/processes/program-rules.ts';
import { builtScript } from '../../system/installation.ts';
import { logFailure } from '../../system/log.ts';
import { ALL_WELL } from './leak.ts';

/** A child process that leaks PTYs. It exits by itself when this process does. */
export class Leaker {
  readonly #child: ChildProcessWithoutNullStreams;
  readonly #answers: AsyncIterator<string>;
  #lastError = '';
  /** Its signal, or its exit code. */
  readonly ended: Promise<string>;

  constructor(folder: string, nodeFlags: string[]) {
    // The folder puts it in HONK_SCOPE, and the name is how every Honk knows it.
    this.#child = spawn(process.execPath, [...nodeFlags, builtScript('honk-self-test.js'), 'leak'], {
      argv0: SELF_TEST_LEAKER,
      cwd: folder,
    });
    // A stopped leaker would not notice that its stdin has closed.
    process.once('exit', () => this.#child.kill('SIGKILL'));
    this.ended = new Promise((resolve) => {
      this.#child.once('error', (error) => resolve(errorMessage(error)));
      this.#child.once('close', (code, signal) => resolve(signal ?? `exit code ${code}`));
    });
    this.#answers = createInterface(this.#child.stdout)[Symbol.asyncIterator]();
    this.#child.stdin.on('error', (error) => logFailure('could not write to the test program', error));
    createInterface(this.#child.stderr).on('line', (line) => {
      if (/^\w*Error\b/.test(line)) this.#lastError = ` (${line})`;
    });
  }

  get pid(): number | undefined {
    return this.#child.pid;
  }

  /** Rejects unless it still runs its own code, and has all its descriptors. */
  async requireWell(): Promise<void> {
    this.#child.stdin.write('\n');
    const answer = await this.#answers.next();
    if (answer.value === ALL_WELL) return;
    const ending = await this.ended;
    throw new Error(`the test program ended with ${ending}${this.#lastError}`);
  }

  /** With SIGKILL, since a release that went wrong may have left it stopped. */
  async discard(): Promise<void> {
    this.#child.kill('SIGKILL');
    await this.ended;
  }
}
