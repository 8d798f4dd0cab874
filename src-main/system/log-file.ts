import { closeSync, existsSync, mkdirSync, openSync } from 'node:fs';
import path from 'node:path';
import { createStream, type RotatingFileStream } from 'rotating-file-stream';
import { escapeControls } from '../contract/text/display-text.ts';
import { PRIVATE_FILE, PRIVATE_FOLDER } from './whole-file.ts';

/** Together these bound a log at about 3 MB, however long its process runs. */
const ROTATE_AT = '1M';
const OLD_FILES_KEPT = 2;

/** A rotated log. One that cannot be written is tried again with the next line, and stops nothing. */
export class LogFile {
  readonly #file: string;
  readonly #echo?: NodeJS.WritableStream;
  #stream?: RotatingFileStream;

  /** `echo` gets each line too. */
  constructor(file: string, echo?: NodeJS.WritableStream) {
    this.#file = file;
    this.#echo = echo;
  }

  write(message: string): void {
    if (!existsSync(this.#file)) this.#recreate();
    this.#stream ??= this.#open();
    const line = `${new Date().toISOString()} ${escapeControls(message)}\n`;
    this.#stream.write(line);
    this.#echo?.write(line);
  }

  close(): Promise<void> {
    const stream = this.#stream;
    if (!stream) return Promise.resolve();
    return new Promise((resolve) => {
      stream.on('error', () => resolve());
      stream.end(resolve);
    });
  }

  /** After a deletion, the old stream would write to a file that nobody can read. */
  #recreate(): void {
    void this.close();
    this.#stream = undefined;
    try {
      mkdirSync(path.dirname(this.#file), { recursive: true, mode: PRIVATE_FOLDER });
      closeSync(openSync(this.#file, 'a', PRIVATE_FILE));
    } catch {
      // The stream then fails too, and the next line tries again.
    }
  }

  #open(): RotatingFileStream {
    const stream = createStream(path.basename(this.#file), {
      path: path.dirname(this.#file),
      size: ROTATE_AT,
      rotate: OLD_FILES_KEPT,
      mode: PRIVATE_FILE,
    });
    // A log has nowhere to report its own failure.
    stream.on('error', () => {
      if (this.#stream === stream) this.#stream = undefined;
    });
    return stream;
  }
}
