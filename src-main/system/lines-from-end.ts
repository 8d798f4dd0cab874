import { closeSync, existsSync, fstatSync, openSync, readSync } from 'node:fs';

/** Many lines for each read, and still no memory to speak of. */
const BLOCK_BYTES = 65_536;

/**
 * The last line first, so that a file of any size is read in a bounded memory, and only as far as is needed.
 * The first that it yields is empty when the file ends in a newline.
 */
export function* linesFromEnd(file: string): Generator<string> {
  if (!existsSync(file)) return;
  const fd = openSync(file, 'r');
  try {
    // Bytes and not text, since a block may begin in the middle of a character.
    let rest = Buffer.alloc(0);
    for (let end = fstatSync(fd).size; end > 0; end -= BLOCK_BYTES) {
      const block = Buffer.alloc(Math.min(BLOCK_BYTES, end));
      readSync(fd, block, 0, block.length, end - block.length);
      rest = Buffer.concat([block, rest]);
      const firstBreak = rest.indexOf('\n');
      if (firstBreak === -1) continue;
      yield* rest
        .toString('utf8', firstBreak + 1)
        .split('\n')
        .reverse();
      rest = rest.subarray(0, firstBreak);
    }
    yield rest.toString();
  } finally {
    closeSync(fd);
  }
}
