import { writeSync } from 'node:fs';
import { KIB, MIB } from '../../../contract/units.ts';
import { logFailure } from '../../../system/log.ts';

/** Room for a very large paste, and a bound on what an agent that never reads can cost. */
const MAX_QUEUED_MIB = 16;
/** Thousands of answers, where a program waits for a few. The rest of the room is for a person. */
const MAX_UNREAD_ANSWERS_KIB = 64;
/** The wait for a full PTY grows to this: long enough not to spin, and too short to feel. */
const LONGEST_WAIT_MS = 50;

/** Writes to a PTY master as fast as its program reads. node-pty's own writer spins while it is full, and has no limit. */
export class InputQueue {
  #fd: number | null;
  #chunks: Buffer[] = [];
  #bytes = 0;
  #unreadAnswers = 0;
  #waitMs = 0;
  #retry?: NodeJS.Timeout;

  constructor(fd: number) {
    this.#fd = fd;
  }

  /** False when there is no room for it, in which case none of it is taken. */
  write(data: Buffer): boolean {
    if (this.#bytes + data.length > MAX_QUEUED_MIB * MIB) return false;
    this.#chunks.push(data);
    this.#bytes += data.length;
    if (!this.#retry) this.#flush();
    return true;
  }

  /** An answer to the program's own query. One that asks on and on without reading gets no more. */
  answer(text: string): void {
    if (this.#unreadAnswers > MAX_UNREAD_ANSWERS_KIB * KIB) return;
    this.#unreadAnswers += text.length;
    this.write(Buffer.from(text));
  }

  /** Call it as the master closes, since its number may soon be another session's. */
  close(): void {
    this.#fd = null;
  }

  #flush(): void {
    this.#retry = undefined;
    try {
      for (let chunk = this.#chunks[0]; chunk && this.#fd !== null; chunk = this.#chunks[0]) {
        const written = writeSync(this.#fd, chunk);
        this.#bytes -= written;
        this.#unreadAnswers = Math.min(this.#unreadAnswers, this.#bytes);
        this.#waitMs = 0;
        if (written === chunk.length) this.#chunks.shift();
        else this.#chunks[0] = chunk.subarray(written);
      }
    } catch (error) {
      const { code } = error as NodeJS.ErrnoException;
      if (code !== 'EAGAIN') {
        // EIO only means that the program has closed its terminal.
        if (code !== 'EIO') logFailure('could not pass input to an agent', error);
        this.close();
        return;
      }
      this.#waitMs = Math.min(LONGEST_WAIT_MS, this.#waitMs + 1);
      this.#retry = setTimeout(() => this.#flush(), this.#waitMs);
    }
  }
}
