import { spawn, type SpawnOptions } from 'node:child_process';
import { SECOND_MS } from '../contract/units.ts';
import { withhold } from './descriptors.ts';
import { OutOfPatience, patiently } from './patience.ts';

/** Far more than `lsof` prints for a whole machine. */
const MAX_OUTPUT_LENGTH = 100_000_000;
const STDIO = ['ignore', 'pipe', 'pipe'] as const;

interface Options extends Pick<SpawnOptions, 'env' | 'detached'> {
  limitMs: number;
  /** Whether this is all the output that is wanted, so that its exit need not be waited for. */
  isWhole?(stdout: string): boolean;
}

export interface Answer {
  stdout: string;
  stderr: string;
  /** Null when the answer was whole before it exited. */
  exitCode: number | null;
  exited: Promise<void>;
}

/** The command lines that were killed and have not gone. More of the same would only pile up behind them. */
const stuck = new Set<string>();

/**
 * Runs a program with no input, and rejects when it fails to start, dies of a signal or takes too long. No
 * error quotes its output, which may hold secrets. Not through execa, whose timeout waits for the exit and for
 * the pipes: a process that waits for a dead mount outlives SIGKILL, and a child of it can keep the pipes open.
 */
export async function runWithin(tool: string, args: string[], options: Options): Promise<Answer> {
  const { limitMs, isWhole, ...spawnOptions } = options;
  const commandLine = [tool, ...args].join(' ');
  if (stuck.has(commandLine)) throw new Error(`An earlier run of ${tool} is still stuck.`);

  // What a detached program leaves running would keep our descriptors, PTYs among them, for good.
  const withheld = options.detached ? withhold(STDIO.length) : [];
  const child = spawn(tool, args, { ...spawnOptions, stdio: [...STDIO, ...withheld] });
  const exited = new Promise<void>((resolve) => child.once('exit', () => resolve()));
  const printed = { stdout: '', stderr: '' };
  const kill = (): void => {
    if (child.kill('SIGKILL')) stuck.add(commandLine);
    void exited.then(() => stuck.delete(commandLine));
  };
  const answer = new Promise<Answer>((resolve, reject) => {
    child.on('error', reject);
    child.once('close', (exitCode, signal) => {
      if (signal) reject(new Error(`${tool} was ended by ${signal}.`));
      else resolve({ ...printed, exitCode, exited });
    });
    for (const name of ['stdout', 'stderr'] as const) {
      // There are no streams when descriptors have run out.
      child[name]?.setEncoding('utf8').on('data', (text: string) => {
        printed[name] += text;
        if (printed[name].length > MAX_OUTPUT_LENGTH) {
          kill();
          reject(new Error(`${tool} printed too much.`));
        } else if (isWhole?.(printed.stdout)) {
          resolve({ ...printed, exitCode: null, exited });
        }
      });
    }
  });
  try {
    return await patiently(
      { failure: `${tool} did not finish`, limitMs, findWorker: () => child.pid },
      () => answer,
    );
  } catch (error) {
    if (!(error instanceof OutOfPatience)) throw error;
    kill();
    // Without the PID, which is dead by now and would make each repeat a new line in the log.
    throw new Error(`${tool} did not finish within ${limitMs / SECOND_MS} s.`, { cause: error });
  } finally {
    child.stdout?.destroy();
    child.stderr?.destroy();
    child.unref();
  }
}
