import { createInterface } from 'node:readline/promises';

/** Whether there is a person at a terminal, who has not said yes already. */
export function mayAsk({ yes, json }: { yes?: boolean; json?: boolean }): boolean {
  return !yes && !json && process.stdin.isTTY === true && process.stdout.isTTY === true;
}

/** Asks about what has just been printed, with a blank line before and after. */
export async function askToGoAhead(): Promise<boolean> {
  process.stdout.write('\n');
  const prompt = createInterface({ input: process.stdin, output: process.stdout });
  // Ctrl-C and Ctrl-D reject the question, and mean no.
  const answer = await prompt.question('Go ahead? [y/N] ').catch(() => '');
  prompt.close();
  process.stdout.write('\n');
  return /^y(es)?$/i.test(answer.trim());
}
