import { constants } from 'node:os';
import { execa } from 'execa';
import type { NonEmpty } from '../../../contract/collections.ts';
import { hasCode } from '../../../system/files.ts';

/** A shell's own codes for a command that it cannot run or find, and what it adds to a signal's number. */
const SHELL_EXIT = { cannotRun: 126, notFound: 127, signal: 128 };
/** A terminal sends these to the command too, which decides what they mean. */
const FROM_KEYS = ['SIGINT', 'SIGQUIT'] as const;
const PASSED_ON = ['SIGTERM', 'SIGHUP'] as const;

interface Place {
  folder: string;
  env: NodeJS.ProcessEnv;
  /** Otherwise it prints where this process does. */
  capturesOutput: boolean;
}

export interface Ran {
  /** As a shell would give it. */
  exitCode: number;
  stdout: string;
  stderr: string;
  /** Why it did not run at all. */
  problem: string | null;
}

/** Runs a person's command in this process's stead, with its input and its signals. */
export async function runInForeground(
  [program, ...args]: NonEmpty<string>,
  { folder, env, capturesOutput }: Place,
): Promise<Ran> {
  const output = capturesOutput ? 'pipe' : 'inherit';
  const child = execa(program, args, {
    cwd: folder,
    env,
    extendEnv: false,
    stdio: ['inherit', output, output],
    stripFinalNewline: false,
    forceKillAfterDelay: false,
    cleanup: false,
    reject: false,
  });
  const onSignal = (signal: NodeJS.Signals): void => {
    if (PASSED_ON.some((each) => each === signal)) child.kill(signal);
  };
  const signals = [...FROM_KEYS, ...PASSED_ON];
  for (const signal of signals) process.on(signal, onSignal);
  const result = await child;
  for (const signal of signals) process.off(signal, onSignal);

  const ran = { stdout: result.stdout ?? '', stderr: result.stderr ?? '', problem: null };
  if (result.signal) return { ...ran, exitCode: SHELL_EXIT.signal + constants.signals[result.signal] };
  if (result.exitCode !== undefined) return { ...ran, exitCode: result.exitCode };
  if (hasCode(result, 'ENOENT')) {
    return { ...ran, exitCode: SHELL_EXIT.notFound, problem: `${program} was not found` };
  }
  return { ...ran, exitCode: SHELL_EXIT.cannotRun, problem: `${program} could not be run (${result.code})` };
}
