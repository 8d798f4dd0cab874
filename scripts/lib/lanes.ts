import { AsyncLocalStorage } from 'node:async_hooks';
import { execa } from 'execa';
import { SetupProblem } from './setup-problem.ts';

type Suites = Record<string, () => Promise<unknown>>;

/** A runner ends with its failures. This holds the last one's error, and the names of all. */
const LINES_REPEATED = 40;

/** What a suite has printed, which is kept only where another's output comes between its lines. */
export interface Transcript {
  suite: string;
  lines: string[];
}

const current = new AsyncLocalStorage<Transcript | null>();

/** Runs the lanes side by side, and the suites of each in turn. Returns those that failed. */
export async function runInLanes(suites: Suites, lanes: string[][]): Promise<Transcript[]> {
  const failed: Transcript[] = [];
  const runLane = async (names: string[]): Promise<void> => {
    for (const suite of names) {
      console.log(`\n── ${suite} ──`);
      const transcript: Transcript = { suite, lines: [] };
      try {
        await current.run(lanes.length > 1 ? transcript : null, () => suites[suite]?.());
      } catch (error) {
        const hasSaidWhy = (error as { shortMessage?: string }).shortMessage !== undefined;
        if (!hasSaidWhy) {
          console.error(error instanceof SetupProblem ? error.message : error);
          transcript.lines.push(String(error));
        }
        failed.push(transcript);
      }
    }
  };
  await Promise.all(lanes.map(runLane));
  return failed;
}

/** Runs a command of the current suite. */
export async function run(file: string, args: string[], env: NodeJS.ProcessEnv = {}): Promise<void> {
  const transcript = current.getStore();
  if (!transcript) {
    await execa(file, args, { env, preferLocal: true, stdio: 'inherit' });
    return;
  }
  const command = execa(file, args, { env, preferLocal: true, stdin: 'ignore', all: true, buffer: false });
  for await (const line of command.iterable({ from: 'all' })) {
    console.log(`${transcript.suite} │ ${line}`);
    transcript.lines.push(line);
  }
}

/** Later suites have scrolled a failure out of sight, and out of the end of a log. */
export function repeatEnding({ suite, lines }: Transcript): void {
  const written = lines.filter((line) => line.trim() !== '');
  for (const line of written.slice(-LINES_REPEATED)) console.error(`${suite} │ ${line}`);
}
