import { mkdirSync, readlinkSync, renameSync, rmSync, symlinkSync } from 'node:fs';
import path from 'node:path';
import { ifPossible } from '../../../system/log.ts';
import { stateFile } from '../../../system/paths.ts';
import { fitsSocket } from '../../../system/sockets.ts';
import { PRIVATE_FOLDER } from '../../../system/whole-file.ts';

/** Short, since a socket's whole path has room for about 100 bytes. */
const NAME_LENGTH = 8;

/** A running agent's `SSH_AUTH_SOCK` cannot be changed, so it names a symlink that each attach points anew. */
export class SshLink {
  /** The key agent of the latest login that had one. */
  target: string | undefined;
  readonly #file = path.join(stateFile('sshLinks'), crypto.randomUUID().slice(0, NAME_LENGTH));

  /** Returns what the agent's `SSH_AUTH_SOCK` is to be. */
  open(socket: string | undefined): string | undefined {
    const isLinked = fitsSocket(this.#file) && this.follow(socket);
    return isLinked ? this.#file : socket;
  }

  /** False when the link could not be made. */
  follow(socket: string | null | undefined): boolean {
    if (!socket) return true;
    const isMade = ifPossible('point a task at its SSH agent', () => {
      // From inside another task it is that task's link, which goes when that task ends.
      const target = path.dirname(socket) === path.dirname(this.#file) ? readlinkSync(socket) : socket;
      const draft = `${this.#file}.new`;
      mkdirSync(path.dirname(this.#file), { recursive: true, mode: PRIVATE_FOLDER });
      symlinkSync(target, draft);
      renameSync(draft, this.#file);
      this.target = target;
      return true;
    });
    return isMade ?? false;
  }

  remove(): void {
    ifPossible('remove the link to an SSH agent', () => rmSync(this.#file, { force: true }));
  }
}
