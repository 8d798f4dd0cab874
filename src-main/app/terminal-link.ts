import type { AttachParams } from '../contract/sessions/requests.ts';
import type { Size } from '../contract/sessions/terminal.ts';
import { KIB } from '../contract/units.ts';
import type { Stream } from '../sessions/client/stream.ts';
import { createSerial } from '../system/serial.ts';
import type { Dashboard } from './dashboard.ts';

/** Past this many bytes that the renderer has not drawn, we stop reading and the host skips ahead. */
const MAX_UNDRAWN_KIB = 512;

/** The dashboard's one attachment. Its `link` number keeps a late message from reaching the next task's terminal. */
export class TerminalLink {
  readonly #dashboard: Dashboard;
  readonly #inTurn = createSerial();
  #current: { link: number; stream: Stream } | null = null;
  #undrawn = 0;

  constructor(dashboard: Dashboard) {
    this.#dashboard = dashboard;
    dashboard.on('closed', () => void this.detach());
  }

  attach(link: number, params: AttachParams): Promise<void> {
    void this.detach();
    return this.#inTurn(async () => {
      const { openStream } = await import('../sessions/client/stream.ts');
      this.#undrawn = 0;
      const stream = await openStream(params, {
        onOutput: (bytes) => {
          this.#dashboard.push('terminal', { link, bytes: new Uint8Array(bytes) });
          this.drawn(link, -bytes.length);
        },
      });
      this.#current = { link, stream };
      void stream.parted.then((parting) => this.#dashboard.push('terminal', { link, parting }));
    });
  }

  detach(): Promise<void> {
    return this.#inTurn(async () => {
      const stream = this.#current?.stream;
      this.#current = null;
      await stream?.close();
    });
  }

  write(link: number, bytes: Uint8Array): void {
    this.#stream(link)?.write(bytes);
  }

  resize(link: number, size: Size): void {
    this.#stream(link)?.resize(size);
  }

  drawn(link: number, bytes: number): void {
    this.#undrawn = Math.max(0, this.#undrawn - bytes);
    this.#stream(link)?.setPaused(this.#undrawn > MAX_UNDRAWN_KIB * KIB);
  }

  #stream(link: number): Stream | undefined {
    return this.#current?.link === link ? this.#current.stream : undefined;
  }
}
