import path from 'node:path';
import { createStream, type RotatingFileStream } from 'rotating-file-stream';
import { escapeControls } from '../contract/text/display-text.ts';

/** A rotated log. One that cannot be written is tried again with the next line, and stops nothing. */
export class LogFile {
  readonly #file: string;
  #stream?: RotatingFileStream;

  constructor(file: string) {
    this.#file = file;
  }

  write(message: string): void {
    this.#stream ??= createStream(path.basename(this.#file), {
      path: path.dirname(this.#file),
      size: '1M',
      rotate: 2,
      mode: 0o600,
    }).on('error', () => (this.#stream = undefined));
    this.#stream.write(`${new Date().toISOString()} ${escapeControls(message)}\n`);
  }

  close(): Promise<void> {
    return new Promise((resolve) =>
      this.#stream ? this.#stream.on('error', () => resolve()).end(resolve) : resolve(),
    );
  }
}
