import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import which from 'which';
import { hasCode } from '../../system/files.ts';
import { forUsersProgram } from '../../system/node-variables.ts';

/** Git's own defaults, with which these pagers show colours and leave the text on the screen. */
const PAGER_DEFAULTS = { LESS: 'FRX', LV: '-c' };

/** Prints lines to the terminal, through the pager once they outgrow it. Returns when the person has left that. */
export async function printPaged(lines: AsyncIterable<string>, pager: string | null): Promise<void> {
  const rest = lines[Symbol.asyncIterator]();
  const first: string[] = [];
  // The prompt takes the last row.
  while (first.length < process.stdout.rows) {
    const { value, done } = await rest.next();
    if (done) return void process.stdout.write(first.join(''));
    first.push(value);
  }
  async function* all(): AsyncGenerator<string> {
    yield* first;
    yield* { [Symbol.asyncIterator]: () => rest };
  }
  if (pager && isInstalled(pager)) return page(Readable.from(all()), pager);
  for await (const line of all()) process.stdout.write(line);
}

/** Git names `less` whether or not there is one. Anything longer than a word is the person's own choice. */
function isInstalled(pager: string): boolean {
  return /\W/.test(pager) || which.sync(pager, { nothrow: true }) !== null;
}

async function page(text: Readable, pager: string): Promise<void> {
  const env = { ...PAGER_DEFAULTS, ...forUsersProgram(process.env) };
  const child = spawn('/bin/sh', ['-c', pager], { stdio: ['pipe', 'inherit', 'inherit'], env });
  // In a pager, Ctrl-C ends a search.
  process.on('SIGINT', () => {});
  const exited = once(child, 'exit');
  await pipeline(text, child.stdin).catch((error: unknown) => {
    // The person has left before the end.
    if (!hasCode(error, 'EPIPE', 'ERR_STREAM_PREMATURE_CLOSE')) throw error;
  });
  await exited;
}
