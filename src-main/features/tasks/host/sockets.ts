import type { Server } from 'node:net';
import { KeptSocket } from '../../../system/kept-socket.ts';
import { hostLog } from './logs.ts';

/** The host's sockets: one that lasts, and one for each login that has reached it. */
export class Sockets {
  readonly #sockets = new Map<string, KeptSocket>();
  readonly #createServer: (file: string) => Server;

  constructor(createServer: (file: string) => Server) {
    this.#createServer = createServer;
  }

  /** The first that was claimed, which is the one that outlasts a login. */
  get lasting(): string {
    const [file = ''] = this.#sockets.keys();
    return file;
  }

  /** False when another host listens there. */
  async listen(file: string): Promise<boolean> {
    const announce = (): void => hostLog.write(`listening on ${file}`);
    // A runtime folder goes at logout, and is not ours to make.
    const keeper = {
      createServer: () => this.#createServer(file),
      remakesFolder: false,
      onRestored: announce,
    };
    const socket = this.#sockets.get(file) ?? new KeptSocket(file, keeper);
    this.#sockets.set(file, socket);
    const isNew = !socket.isKept;
    const isClaimed = await socket.claim();
    if (isClaimed && isNew) announce();
    return isClaimed;
  }

  close(): void {
    for (const socket of this.#sockets.values()) socket.close();
    this.#sockets.clear();
  }
}
