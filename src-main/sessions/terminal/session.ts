import { EventEmitter } from 'node:events';
import { setTimeout as delay } from 'node:timers/promises';
import { isLive, type Attention, type TaskStatus } from '../../contract/sessions/tasks.ts';
import type { Parting, Size, Still } from '../../contract/sessions/terminal.ts';
import { SECOND_MS } from '../../contract/units.ts';
import { InputQueue } from './input-queue.ts';
import { Screen } from './screen.ts';
import { spawnOnPty, type Launch, type UnixPty } from './spawn.ts';

/** What programs assume of a terminal that has no size. */
const DEFAULT_SIZE: Size = { rows: 24, cols: 80 };
/** xterm goes no narrower, since a wide character takes two cells. */
const MIN_COLUMNS = 2;
/** A shell reports a death by signal as this and the signal's number. */
const SIGNAL_EXIT_BASE = 128;

/** A client's end of a session. */
export interface Attachment {
  /** Who it is, in words that can follow "by". */
  readonly client: string;
  /** Whether a person can see it, where the client can tell. */
  readonly isLooking?: boolean;
  /** Never blocks. A client that cannot keep up drops text, and asks for a repaint later. */
  send(text: string): void;
  end(parting: Parting): void;
  /** Whether it seems to have died or stopped reading, so that another may take its place. */
  isStale(): boolean;
}

export interface Ending {
  status: TaskStatus;
  /** Null when it was stopped. */
  exitCode: number | null;
  still: Still;
}

interface Events {
  /** Between running and idle. */
  activity: [];
  /** `isNews` is false for a clearing, and for a bell in answer to a key. */
  attention: [isNews: boolean];
  exit: [Ending];
}

/** One agent on one PTY. */
export class Session extends EventEmitter<Events> {
  status: TaskStatus = 'running';
  attention: Attention = null;
  /** Its terminal was closed by a stop. */
  isHungUp = false;
  readonly screen: Screen;
  readonly pid: number;
  readonly ptyPath: string;
  readonly #pty: UnixPty;
  readonly #input: InputQueue;
  readonly #exited: Promise<true>;
  #attachment: Attachment | null = null;

  constructor(launch: Launch, idleAfterSecs: number) {
    super();
    this.#pty = spawnOnPty(launch, DEFAULT_SIZE);
    this.pid = this.#pty.pid;
    this.ptyPath = this.#pty.ptsName;
    this.#input = new InputQueue(this.#pty.fd);
    this.#pty._socket.once('close', () => this.#input.close());
    this.screen = new Screen(DEFAULT_SIZE, (answer) => this.#send(Buffer.from(answer)));

    const quiet = setTimeout(() => this.#setActivity('idle'), idleAfterSecs * SECOND_MS);
    this.#pty.onData((output) => {
      const attachment = this.#attachment;
      const forward = (text: string): void => {
        if (text !== '') attachment?.send(text);
      };
      this.screen.feed(output, attachment ? forward : undefined);
      quiet.refresh();
      this.#setActivity('running');
    });
    this.#exited = new Promise((resolve) =>
      this.#pty.onExit(({ exitCode, signal }) => {
        clearTimeout(quiet);
        this.#end(signal ? SIGNAL_EXIT_BASE + signal : exitCode);
        resolve(true);
      }),
    );
  }

  /** The attachment, unless its client seems to have gone. */
  get watcher(): Attachment | null {
    return this.#attachment?.isStale() === false ? this.#attachment : null;
  }

  /** Takes the place of any earlier attachment. */
  attach(attachment: Attachment, size: Size): void {
    this.#attachment?.end({ reason: 'taken_over' });
    this.#attachment = attachment;
    this.resize(size);
  }

  detach(attachment: Attachment): void {
    if (this.#attachment === attachment) this.#attachment = null;
  }

  dismiss(parting: Parting): void {
    this.#attachment?.end(parting);
    this.#attachment = null;
  }

  /** A client's input. False when the agent has left too much unread. */
  write(data: Buffer): boolean {
    this.setAttention(null);
    return this.#send(data);
  }

  setAttention(attention: Attention, isNews = attention !== null): void {
    if (attention === this.attention) return;
    this.attention = attention;
    this.emit('attention', isNews);
  }

  resize({ rows, cols }: Size): void {
    if (this.#pty._socket.destroyed) return;
    const size = rows > 0 && cols > 0 ? { rows, cols: Math.max(MIN_COLUMNS, cols) } : DEFAULT_SIZE;
    this.screen.resize(size);
    this.#pty.resize(size.cols, size.rows);
  }

  hangUp(): void {
    this.isHungUp = true;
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

  #send(data: Buffer): boolean {
    if (this.#pty._socket.destroyed) return true;
    return this.#input.write(data);
  }

  #setActivity(status: 'running' | 'idle'): void {
    if (status === this.status) return;
    this.status = status;
    this.emit('activity');
  }

  #end(code: number): void {
    const ownEnding = code === 0 ? 'completed' : 'failed';
    this.status = this.isHungUp ? 'stopped' : ownEnding;
    const exitCode = this.isHungUp ? null : code;
    this.emit('exit', { status: this.status, exitCode, still: this.screen.still() });
    this.dismiss({ reason: 'exited', status: this.status });
    this.screen.dispose();
  }
}
