import type { AttachRefusal, AttachRequest } from '../../contract/app/ipc.ts';
import type { Size } from '../../contract/tasks/terminal.ts';
import { KIB } from '../../contract/units.ts';
import type { Stream } from '../../features/tasks/client/stream.ts';
import { describeInApp } from '../../features/tasks/refusals/in-app.ts';
import { hasCodeOf, isRefusal, refusalIn } from '../../features/tasks/refusals/refusal.ts';
import { loginEnvironment } from '../../system/login-environment.ts';
import { createSerial } from '../../system/serial.ts';
import { isNobodyListening } from '../../system/sockets.ts';
import type { Dashboard } from './dashboard.ts';

/** Past this many bytes that the renderer has not drawn, we stop reading and the host skips ahead. */
const MAX_UNDRAWN_KIB = 512;

/** The dashboard's one attachment. Its `link` number keeps a late message from reaching the next task's terminal. */
export class TerminalLink {
  readonly #dashboard: Dashboard;
  readonly #inTurn = createSerial();
  #current: { link: number; stream: Stream; size: Size } | null = null;
  #undrawn = 0;

  constructor(dashboard: Dashboard) {
    this.#dashboard = dashboard;
    dashboard.on('closed', () => void this.detach());
    dashboard.on('presence', () => this.#sendViewport());
  }

  attach(request: AttachRequest): Promise<AttachRefusal | null> {
    void this.detach();
    return this.#inTurn(() => this.#open(request).then(() => null, describeRefusal));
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
    if (this.#current?.link !== link) return;
    this.#current.size = size;
    this.#sendViewport();
  }

  drawn(link: number, bytes: number): void {
    this.#undrawn = Math.max(0, this.#undrawn - bytes);
    this.#stream(link)?.setPaused(this.#undrawn > MAX_UNDRAWN_KIB * KIB);
  }

  async #open({ link, ...params }: AttachRequest): Promise<void> {
    // The WebSocket client stays out of the app's memory until a terminal is opened.
    const { openStream } = await import('../../features/tasks/client/stream.ts');
    const { SSH_AUTH_SOCK } = await loginEnvironment();
    this.#undrawn = 0;
    const onOutput = (bytes: Buffer): void => {
      this.#dashboard.push('terminal', { link, bytes: new Uint8Array(bytes) });
      this.drawn(link, -bytes.length);
    };
    const onSize = (size: Size): void => this.#dashboard.push('terminal', { link, size });
    const client = { client: 'the Honk app', ssh_auth_sock: SSH_AUTH_SOCK };
    const stream = await openStream({ ...params, ...client }, { onOutput, onSize });
    this.#current = { link, stream, size: { rows: params.rows, cols: params.cols } };
    this.#sendViewport();
    void stream.ended.then((parting) => this.#dashboard.push('terminal', { link, parting }));
  }

  /** The host holds back a notification only while someone is looking. */
  #sendViewport(): void {
    if (!this.#current) return;
    const { stream, size } = this.#current;
    stream.resize({ ...size, looking: this.#dashboard.isInView });
  }

  #stream(link: number): Stream | undefined {
    return this.#current?.link === link ? this.#current.stream : undefined;
  }
}

/** An older host has no watchers. */
export async function canWatch(): Promise<boolean> {
  const { connectHost } = await import('../../features/tasks/client/connection.ts');
  const host = await connectHost();
  return host !== null && !host.isOlder;
}

async function describeRefusal(error: unknown): Promise<AttachRefusal> {
  if (isNobodyListening(error)) return { message: 'Honk’s task service is not running.', isTaken: false };
  // An older host gives only the code. Taking over is then worth offering, and harmless if the cause was another.
  const isTaken = refusalIn(error) ? isRefusal(error, 'alreadyAttached') : hasCodeOf(error, 'attach');
  return { message: await describeInApp(error), isTaken };
}
