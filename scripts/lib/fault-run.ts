import { execa } from 'execa';
import { sandboxed, sandboxObstacle } from './sandbox.ts';

/** The script's one argument. */
export function readRounds(): string {
  const [rounds = '200'] = process.argv.slice(2);
  if (!/^[1-9]\d*$/.test(rounds)) throw new Error(`"${rounds}" is not a number of rounds.`);
  return rounds;
}

export async function requireSandbox(): Promise<void> {
  const obstacle = process.platform === 'linux' ? await sandboxObstacle() : 'It runs only on Linux.';
  if (obstacle) throw new Error(`The fault run needs a private PTY pool. ${obstacle}`);
}

export async function playInSandbox(script: string, rounds: string): Promise<void> {
  const play = sandboxed(['tsx', script, rounds]);
  const { failed } = await execa(...play, { stdio: 'inherit', preferLocal: true, reject: false });
  process.exitCode = failed ? 1 : 0;
}
