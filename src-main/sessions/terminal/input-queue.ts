import { writeSync } from 'node:fs';

const MAX_QUEUED_BYTES = 16 * 2 ** 20;
const LONGEST_WAIT_MS = 50;

/** Writes to a PTY master as fast as its program reads. node-pty's own writer spins while it is full, and has no limit. */
export class InputQueue {
  #fd: number | null;
  #chunks: Buffer[] = [];
  #bytes = 0;
  #waitMs = 0;
  #retry?: NodeJS.Timeout;

  constructor(fd: number) {
    this.#fd = fd;
  }

  /** False when there is no room for it, in which case none of it is taken. */
  write(data: Buffer): boolean {
    if (this.#bytes + data.length > MAX_QUEUED_BYTES) return false;
    this.#chunks.push(data);
    this.#bytes += data.length;
    if (!this.#retry) this.#flush();
    return true;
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
        this.#waitMs = 0;
        if (written === chunk.length) this.#chunks.shift();
        else this.#chunks[0] = chunk.subarray(written);
      }
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'EAGAIN') return this.close();
      this.#waitMs = Math.min(LONGEST_WAIT_MS, this.#waitMs + 1);
      this.#retry = setTimeout(() => this.#flush(), this.#waitMs);
    }
  }
}
