import { spawn, type ChildProcess } from 'node:child_process';
import { STDERR } from '../../../../core/processes/observation.ts';
import { withhold } from '../../../../system/descriptors.ts';
import type { PromptRefusal } from '../../../../system/privilege.ts';
import { lastWordsIn, readAll, type JobFiles } from '../job-files.ts';
import { follow, waitUntil } from '../run-job.ts';
import { MARK } from './command.ts';
import type { Prompter } from './prompters.ts';

/** If Honk stopped or went, a prompter that is apart from the terminal would take what is typed for the shell. */
const STOP_OR_END = ['SIGINT', 'SIGQUIT', 'SIGTSTP', 'SIGTERM', 'SIGHUP'] as const;

/** Null once the password is accepted and the command runs. It has no time limit, since a person is answering. */
export async function ask(
  prompter: Prompter,
  command: string[],
  files: JobFiles,
): Promise<PromptRefusal | null> {
  const {
    argv: [file, ...flags],
    isApart = false,
  } = prompter;
  const child = spawn(file, [...flags, ...command], {
    cwd: '/',
    // Its refusals are told apart by their words.
    env: { ...process.env, LC_ALL: 'C' },
    stdio: [isApart ? 'inherit' : 'ignore', 'ignore', files.errors, ...withhold(STDERR + 1)],
    detached: isApart,
  });
  const seen = follow(child);
  const hasStarted = (): boolean => readAll(files.report).startsWith(MARK);
  const stopListening = listenForCancel(prompter, child);
  const passOn = isApart ? relay(files.errors) : null;
  await waitUntil(() => {
    passOn?.();
    return hasStarted() || seen.hasEnded;
  }, Infinity);
  const wasCancelled = stopListening();

  if (hasStarted()) return null;
  if (wasCancelled || child.signalCode === 'SIGINT') return 'cancelled';
  const refusal = prompter.whyRefused(child.exitCode, readAll(files.errors).trim());
  if (refusal) return refusal;
  throw new Error(`${prompter.name} did not start the debugger (${seen.error ?? lastWordsIn(files)})`);
}

/** At sudo's prompt Ctrl-C means no, and does not end Honk. The result stops listening, and says whether one came. */
function listenForCancel({ name, isApart }: Prompter, child: ChildProcess): () => boolean {
  const fromKeys = name === 'sudo' ? ['SIGINT'] : [];
  const signals = isApart ? STOP_OR_END : fromKeys;
  let wasCancelled = false;
  function cancel(): void {
    wasCancelled = true;
    // The debugger has a session of its own, so this cannot reach it.
    if (isApart) child.kill('SIGINT');
  }
  for (const signal of signals) process.on(signal, cancel);
  return () => {
    for (const signal of signals) process.off(signal, cancel);
    return wasCancelled;
  };
}

/** The result shows what has been added to the file since it was last called. */
function relay(fd: number): () => void {
  let shown = 0;
  return () => {
    const said = readAll(fd);
    if (said.length > shown) process.stderr.write(said.slice(shown));
    shown = said.length;
  };
}
