import { isatty } from 'node:tty';
import { execa } from 'execa';
import { MINUTE_MS } from '../../contract/units.ts';
import { withhold } from '../../system/descriptors.ts';
import { refusal } from '../errors.ts';

/** Checking out a large repository, and running its hooks, can take minutes. */
const TIME_LIMIT_MINUTES = 10;
const STDIO = ['ignore', 'pipe', 'pipe'] as const;

/** Runs git in one folder, without letting it or its hooks inherit a session's PTY. */
export class Git {
  readonly #folder: string;
  readonly #env: NodeJS.ProcessEnv;

  constructor(folder: string, env: NodeJS.ProcessEnv = process.env) {
    this.#folder = folder;
    // Set when the caller is a git hook, and would point us at another repository.
    this.#env = {
      ...env,
      GIT_DIR: undefined,
      GIT_WORK_TREE: undefined,
      GIT_INDEX_FILE: undefined,
      ELECTRON_RUN_AS_NODE: undefined,
    };
  }

  async run(...args: string[]): Promise<string> {
    const { ok, output } = await this.attempt(...args);
    if (!ok) {
      throw refusal(
        'repository',
        `git ${args[0]} failed in ${this.#folder}: ${output.trim().replaceAll('\n', ' ')}`,
      );
    }
    return output;
  }

  async attempt(...args: string[]): Promise<{ ok: boolean; output: string }> {
    const { failed, stdout, stderr, shortMessage } = await execa('git', ['-C', this.#folder, ...args], {
      env: this.#env,
      extendEnv: false,
      stdio: [...STDIO, ...(withhold(STDIO.length, isatty) as 'ignore'[])],
      timeout: TIME_LIMIT_MINUTES * MINUTE_MS,
      cleanup: false,
      reject: false,
    });
    if (failed) return { ok: false, output: stderr || (shortMessage ?? '') };
    return { ok: true, output: stdout };
  }

  /** Those of the given full ref names that exist. */
  async existing(...refs: string[]): Promise<string[]> {
    const found = (await this.run('for-each-ref', '--format=%(refname)', ...refs)).split('\n');
    return refs.filter((ref) => found.includes(ref));
  }
}
