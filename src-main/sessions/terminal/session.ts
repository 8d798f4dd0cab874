import { EventEmitter } from 'node:events';
import { setTimeout as delay } from 'node:timers/promises';
import { isLive, type Parting, type Size, type TaskStatus } from '../../contract/sessions/sessions.ts';
import { SECOND_MS } from '../../contract/units.ts';
import { refusal } from '../errors.ts';
import { InputQueue } from './input-queue.ts';
import { Screen } from './screen.ts';
import { spawnOnPty, type Launch, type UnixPty } from './spawn.ts';

/** What programs assume of a terminal that has no size. */
const DEFAULT_SIZE: Size = { rows: 24, cols: 80 };
/** xterm goes no narrower, since a wide character takes two cells. */
const MIN_COLUMNS = 2;

/** A client's end of a session. */
export interface Attachment {
  /** Never blocks. A client that cannot keep up drops text, and asks for a repaint later. */
  send(text: string): void;
  end(parting: Parting): void;
  /** Whether it seems to have died or stopped reading, so that another may take its place. */
  isStale(): boolean;
}

/** One agent on one PTY. */
export class Session extends EventEmitter<{ status: [TaskStatus] }> {
  status: TaskStatus = 'running';
  readonly screen: Screen;
  readonly pid: number;
  readonly command: string[];
  readonly ptyPath: string;
  readonly #pty: UnixPty;
  readonly #input: InputQueue;
  readonly #exited: Promise<true>;
  #attachment: Attachment | null = null;
  #stopping = false;

  constructor(launch: Launch, idleAfterSecs: number) {
    super();
    this.#pty = spawnOnPty(launch, DEFAULT_SIZE);
    this.pid = this.#pty.pid;
    this.command = launch.command;
    this.ptyPath = this.#pty.ptsName;
    this.#input = new InputQueue(this.#pty.fd);
    this.#pty._socket.once('close', () => this.#input.close());
    this.screen = new Screen(DEFAULT_SIZE, (answer) => this.write(Buffer.from(answer)));

    const quiet = setTimeout(() => this.#setStatus('idle'), idleAfterSecs * SECOND_MS);
    this.#pty.onData((output) => {
      const attachment = this.#attachment;
      const forward = (text: string): void => {
        if (text !== '') attachment?.send(text);
      };
      this.screen.feed(output, attachment ? forward : undefined);
      quiet.refresh();
      this.#setStatus('running');
    });
    this.#exited = new Promise((resolve) =>
      this.#pty.onExit(({ exitCode, signal }) => {
        clearTimeout(quiet);
        const ownEnding = exitCode === 0 && !signal ? 'completed' : 'failed';
        this.#setStatus(this.#stopping ? 'stopped' : ownEnding);
        this.#attachment?.end({ reason: 'exited', status: this.status });
        this.#attachment = null;
        this.screen.dispose();
        resolve(true);
      }),
    );
  }

  get isWatched(): boolean {
    return this.#attachment !== null && !this.#attachment.isStale();
  }

  attach(attachment: Attachment, size: Size, force: boolean): void {
    if (this.isWatched && !force) throw refusal('attach', 'session already attached');
    this.#attachment?.end({ reason: 'taken_over' });
    this.#attachment = attachment;
    this.resize(size);
  }

  detach(attachment: Attachment): void {
    if (this.#attachment === attachment) this.#attachment = null;
  }

  /** False when the agent has left too much input unread. */
  write(data: Buffer): boolean {
    if (this.#pty._socket.destroyed) return true;
    return this.#input.write(data);
  }

  resize({ rows, cols }: Size): void {
    if (this.#pty._socket.destroyed) return;
    const size = rows > 0 && cols > 0 ? { rows, cols: Math.max(MIN_COLUMNS, cols) } : DEFAULT_SIZE;
    this.screen.resize(size);
    this.#pty.resize(size.cols, size.rows);
  }

  hangUp(): void {
    this.#stopping = true;
    this.#input.close();
    this.#pty._socket.destroy();
  }

  /** The agent is our own child, so its PID is no one else's until we have seen it exit. */
  signal(signal: string): void {
    if (isLive(this.status)) this.#pty.kill(signal);
  }

  exitsWithin(ms: number): Promise<boolean> {
    return Promise.race([this.#exited, delay(ms, false)]);
  }

  #setStatus(status: TaskStatus): void {
    if (status === this.status) return;
    this.status = status;
    this.emit('status', status);
  }
}
