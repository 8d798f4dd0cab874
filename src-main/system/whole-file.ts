import { randomInt } from 'node:crypto';
import {
  chmodSync,
  chownSync,
  closeSync,
  existsSync,
  fstatSync,
  fsyncSync,
  ftruncateSync,
  openSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
  writeSync,
} from 'node:fs';
import { hasCode } from './files.ts';

/** Honk's state names the user's processes and their commands, so nobody else may read it. */
export const PRIVATE_FILE = 0o600;
export const PRIVATE_FOLDER = 0o700;
/** Gives `PRIVATE_FILE` to what cannot be created with a mode, such as a socket. */
export const PRIVATE_UMASK = 0o177;

export const READABLE_FILE = 0o644;
export const EXECUTABLE_FILE = 0o755;

// A nearly full disk takes part of a write, and reports an error only for the next one. `write-file-atomic`
// never makes that next one, and so puts a cut file in place of a whole one. Honk writes through here instead.

/** Enough that two writers never choose the same name for their drafts. */
const DRAFT_NUMBERS = 1_000_000_000;

interface Options {
  /** Without it, a file that is replaced keeps its own. */
  mode?: number;
  /** Whether to wait until the disk has it. */
  flush?: boolean;
}

interface ReplaceOptions extends Options {
  /** No other process writes this file. Its draft then always has one name, so that the next write clears away what a killed one left. */
  isOnlyWriter?: boolean;
}

/** Afterwards the file is whole: new, or as it was if this throws. A link to it stays a link. */
export function writeWhole(
  file: string,
  content: string | Buffer,
  { mode, flush = true, isOnlyWriter = false }: ReplaceOptions = {},
): void {
  const target = existsSync(file) ? realpathSync(file) : file;
  const old = statSync(target, { throwIfNoEntry: false });
  const newMode = mode ?? old?.mode;
  const draft = `${target}.${isOnlyWriter ? 'honk-draft' : randomInt(DRAFT_NUMBERS)}`;
  try {
    if (isOnlyWriter) rmSync(draft, { force: true });
    writeFileSync(draft, content, { flag: 'wx', mode: newMode, flush });
    // Under sudo, the file would otherwise become root's.
    if (old && process.geteuid?.() === 0) chownSync(draft, old.uid, old.gid);
    // The umask may have taken bits out of the mode.
    if (newMode !== undefined) chmodSync(draft, newMode);
    renameSync(draft, target);
  } catch (error) {
    rmSync(draft, { force: true });
    throw explained(error, file);
  }
}

/** Adds all of the text, or throws and leaves none of it. */
export function appendWhole(file: string, text: string, { mode, flush = false }: Options = {}): void {
  const bytes = Buffer.from(text);
  const fd = openSync(file, 'a', mode);
  const sizeBefore = fstatSync(fd).size;
  let written = 0;
  try {
    while (written < bytes.length) written += writeSync(fd, bytes, written);
    if (flush) fsyncSync(fd);
  } catch (error) {
    // Cutting it back must not take along what another process has added meanwhile.
    const isOursAlone = written > 0 && fstatSync(fd).size === sizeBefore + written;
    if (isOursAlone) ftruncateSync(fd, sizeBefore);
    throw explained(error, file);
  } finally {
    closeSync(fd);
  }
}

export function isDiskFull(error: unknown): boolean {
  return hasCode(error, 'ENOSPC', 'EDQUOT');
}

/** Node's own message names no file. */
function explained(error: unknown, file: string): unknown {
  if (!isDiskFull(error)) return error;
  const { code } = error as NodeJS.ErrnoException;
  const message = `the disk is full (${code}), so ${file} was left as it was. Make room, and try again`;
  return Object.assign(new Error(message, { cause: error }), { code });
}
