import { isatty } from 'node:tty';
import { execa, type Options, type Result, type ResultPromise } from 'execa';
import which from 'which';
import { shellText } from '../../../contract/text/shell.ts';
import { MINUTE_MS } from '../../../contract/units.ts';
import { withhold } from '../../../system/descriptors.ts';
import { forUsersProgram } from '../../../system/node-variables.ts';
import { outsideAnyTask } from '../environment.ts';
import { refusal } from '../refusals/refusal.ts';

/** Checking out a large repository, and running its hooks, can take minutes. */
const TIME_LIMIT_MINUTES = 10;
/** A hook may print a whole build, and the cause is at its end. */
const MAX_COMPLAINT_LENGTH = 600;
/** A status mostly waits for the disk, so a few at once are quicker, and more would crowd out the agents. */
const SHELLS_AT_ONCE = 4;
const STDIO = ['pipe', 'pipe', 'pipe'] as const;
const LOCK_FILE = /'([^']+\.lock)': File exists/;
const DISK_FULL = /No space left on device|Disk quota exceeded|Out of diskspace/;

const FIXED_VARIABLES = {
  // Set when the caller is a git hook, and would point us at another repository.
  GIT_DIR: undefined,
  GIT_COMMON_DIR: undefined,
  GIT_WORK_TREE: undefined,
  GIT_INDEX_FILE: undefined,
  // A look at the status must not take a lock that the agent's own git then runs into.
  GIT_OPTIONAL_LOCKS: '0',
};

/**
 * Always the same, so that making a hidden commit again adds nothing to the repository. The date is far off,
 * since git searches the whole history for the ancestors of a commit that is older than its parents.
 */
const HIDDEN_SIGNATURE = {
  GIT_AUTHOR_NAME: 'Honk',
  GIT_AUTHOR_EMAIL: '',
  GIT_AUTHOR_DATE: '2090-01-01T00:00:00Z',
  GIT_COMMITTER_NAME: 'Honk',
  GIT_COMMITTER_EMAIL: '',
  GIT_COMMITTER_DATE: '2090-01-01T00:00:00Z',
};

type Extras = Pick<Options, 'input' | 'maxBuffer' | 'timeout'> & { buffer?: boolean; encoding?: 'latin1' };
export type GitResult = Result<{ reject: false }>;

export function hasMetFullDisk({ stderr = '' }: GitResult): boolean {
  return DISK_FULL.test(stderr);
}

/** Runs git in one folder, without letting it or its hooks inherit a session's PTY. */
export class Git {
  readonly folder: string;
  readonly #env: NodeJS.ProcessEnv;
  readonly #indexFile: string | undefined;

  constructor(folder: string, env: NodeJS.ProcessEnv = process.env, indexFile?: string) {
    this.folder = folder;
    this.#env = env;
    this.#indexFile = indexFile;
  }

  at(folder: string): Git {
    return new Git(folder, this.#env);
  }

  withIndex(file: string): Git {
    return new Git(this.folder, this.#env, file);
  }

  withVariables(variables: NodeJS.ProcessEnv): Git {
    return new Git(this.folder, { ...this.#env, ...variables }, this.#indexFile);
  }

  /** As `git -c` gives it, after any that the caller's environment has. */
  withSetting(key: string, value: string): Git {
    const count = Number(this.#env.GIT_CONFIG_COUNT ?? 0);
    return this.withVariables({
      GIT_CONFIG_COUNT: String(count + 1),
      [`GIT_CONFIG_KEY_${count}`]: key,
      [`GIT_CONFIG_VALUE_${count}`]: value,
    });
  }

  get searchPath(): string {
    return this.#env.PATH ?? '';
  }

  async run(...args: string[]): Promise<string> {
    return (await this.output(args)).trimEnd();
  }

  async lines(...args: string[]): Promise<string[]> {
    return (await this.output(args)).split('\n').filter(Boolean);
  }

  /** The fields of a command that was given `-z`. */
  async fields(...args: string[]): Promise<string[]> {
    return (await this.output(args)).split('\0').slice(0, -1);
  }

  /** `onPrinted` gets what git and its hooks say meanwhile. */
  async output(args: string[], extras?: Extras, onPrinted?: (text: string) => void): Promise<string> {
    const child = this.start(args, extras);
    const decoder = new TextDecoder();
    if (onPrinted) child.stderr.on('data', (bytes) => onPrinted(decoder.decode(bytes, { stream: true })));
    const result = await child;
    if (result.failed) throw this.failure(args, result);
    return result.stdout;
  }

  /** Null when git answers no, by exiting 1. A git that broke or was killed has not said no. */
  async ask(...args: string[]): Promise<string | null> {
    const result = await this.start(args);
    if (result.exitCode === 1) return null;
    if (result.failed) throw this.failure(args, result);
    return result.stdout.trimEnd();
  }

  commitOf(ref: string): Promise<string | null> {
    return this.ask('rev-parse', '--quiet', '--verify', `${ref}^{commit}`);
  }

  async contains(outer: string, inner: string): Promise<boolean> {
    return (await this.ask('merge-base', '--is-ancestor', inner, outer)) !== null;
  }

  async isOn(setting: string): Promise<boolean> {
    return (await this.ask('config', '--type=bool', setting)) === 'true';
  }

  /** Whether git knows who commits. */
  async hasIdentity(): Promise<boolean> {
    const { exitCode } = await this.start(['var', 'GIT_COMMITTER_IDENT']);
    return !exitCode;
  }

  async count(...revisions: string[]): Promise<number> {
    return Number(await this.run('rev-list', '--count', ...revisions, '--'));
  }

  /** A commit for Honk's own use, on no branch, with the files of a commit or tree. */
  makeHiddenCommit(files: string, parents: string[]): Promise<string> {
    const lineage = parents.flatMap((parent) => ['-p', parent]);
    const args = ['commit-tree', '--no-gpg-sign', '-m', 'Made by Honk', ...lineage, `${files}^{tree}`];
    return this.withVariables(HIDDEN_SIGNATURE).run(...args);
  }

  /** Never rejects: the result says whether it failed. */
  start(args: string[], extras: Extras = {}): ResultPromise<{ reject: false }> {
    return this.#spawn('git', ['-C', this.folder, ...args], extras);
  }

  /**
   * Runs a script of git commands once for each list of arguments, and gives what each printed, or null where it failed.
   * A shell starts a program for a third of what that costs Node, which tells with hundreds of worktrees.
   */
  async forEach(script: string, argumentLists: string[][]): Promise<(string | null)[]> {
    const divider = crypto.randomUUID();
    const runAll = async (lists: string[][]): Promise<(string | null)[]> => {
      const calls = lists.map(
        (list) => `each ${shellText(list)} </dev/null; printf '${divider}%d${divider}' $?`,
      );
      const result = await this.#spawn('/bin/sh', [], { input: [`each() (${script})`, ...calls].join('\n') });
      if (result.failed) throw this.failure(['status'], result);
      const pieces = result.stdout.split(divider);
      return lists.map((_, index) => (pieces[2 * index + 1] === '0' ? (pieces[2 * index] ?? '') : null));
    };
    const share = Math.ceil(argumentLists.length / SHELLS_AT_ONCE);
    const shares = Array.from({ length: SHELLS_AT_ONCE }, (_, index) =>
      argumentLists.slice(index * share, (index + 1) * share),
    );
    return (await Promise.all(shares.filter((lists) => lists.length > 0).map(runAll))).flat();
  }

  #spawn(program: string, args: string[], extras: Extras): ResultPromise<{ reject: false }> {
    return execa(program, args, {
      env: {
        ...outsideAnyTask(forUsersProgram(this.#env)),
        ...FIXED_VARIABLES,
        GIT_INDEX_FILE: this.#indexFile,
      },
      extendEnv: false,
      // The caller's own folder may have been deleted.
      cwd: '/',
      stdio: [...STDIO, ...(withhold(STDIO.length, isatty) as 'ignore'[])],
      input: '',
      timeout: TIME_LIMIT_MINUTES * MINUTE_MS,
      stripFinalNewline: false,
      cleanup: false,
      reject: false,
      ...extras,
    }) as unknown as ResultPromise<{ reject: false }>;
  }

  failure(args: string[], { stderr = '', signal, timedOut, exitCode }: GitResult): Error {
    const { folder } = this;
    const program = `git ${args.find((word) => /^[a-z][a-z-]*$/.test(word))}`;
    if (!which.sync('git', { path: this.#env.PATH, nothrow: true })) return refusal('gitMissing');
    if (timedOut) return refusal('gitTimedOut', { program, folder, minutes: TIME_LIMIT_MINUTES });
    if (signal) return refusal('gitKilled', { program, folder, signal });
    if (DISK_FULL.test(stderr)) return refusal('gitDiskFull', { program });
    const [, lock] = LOCK_FILE.exec(stderr) ?? [];
    if (lock) return refusal('gitLocked', { file: lock });
    const oneLine = stderr.trim().replaceAll(/\s*\n\s*/g, ' ');
    const cause = oneLine.slice(-MAX_COMPLAINT_LENGTH) || `exit code ${exitCode}`;
    return refusal('gitFailed', { program, folder, cause });
  }
}
