import { EventEmitter } from 'node:events';
import { setTimeout as delay } from 'node:timers/promises';
import { isLive, type Attention, type TaskStatus } from '../../../contract/tasks/tasks.ts';
import type { Parting, Size, Still } from '../../../contract/tasks/terminal.ts';
import { ifPossible } from '../../../system/log.ts';
import { ActivityWatch, type Activity } from './activity.ts';
import { Clients, type Attachment, type Watcher } from './clients.ts';
import { Conduct } from './conduct.ts';
import { InputQueue } from './input-queue.ts';
import { keepLastOutput } from './last-output.ts';
import { hasForegroundJob, type Program } from './program.ts';
import { Screen } from './screen.ts';
import { spawnOnPty, type Launch, type UnixPty } from './spawn.ts';
import { isTyped } from './typed-input.ts';

/** What programs assume of a terminal that has no size. */
const DEFAULT_SIZE: Size = { rows: 24, cols: 80 };
/** xterm goes no narrower, since a wide character takes two cells. */
const MIN_COLUMNS = 2;
/** A shell reports a death by signal as this and the signal's number. */
export const SIGNAL_EXIT_BASE = 128;

export interface Ending {
  status: TaskStatus;
  /** Null when it was stopped. */
  exitCode: number | null;
  screen: Still;
}

interface Events {
  /** Between running and idle. */
  activity: [];
  attention: [];
  output: [];
  /** Its screen shows something new. */
  change: [];
  /** A turn may have begun or ended. */
  turn: [];
  /** The client that can type has come or gone. */
  typist: [];
  exit: [Ending];
}

/** One agent on one PTY. What its listeners and its client throw is logged, and goes no further. */
export class Session extends EventEmitter<Events> {
  status: TaskStatus = 'running';
  /** Its terminal was closed by a stop. */
  isHungUp = false;
  readonly screen: Screen;
  readonly conduct: Conduct;
  readonly pid: number;
  readonly ptyPath: string;
  readonly #pty: UnixPty;
  readonly #input: InputQueue;
  readonly #activity: ActivityWatch;
  readonly #exited: Promise<true>;
  readonly #clients = new Clients(() => this.#tell('typist'));

  constructor(launch: Launch, idleAfterSecs: number, program?: Program) {
    super();
    // Each request that waits for it listens.
    this.setMaxListeners(0);
    this.#pty = spawnOnPty(launch, DEFAULT_SIZE);
    this.pid = this.#pty.pid;
    this.ptyPath = this.#pty.ptsName;
    this.#input = new InputQueue(this.#pty.fd);
    this.#pty._socket.once('close', () => this.#input.close());
    this.screen = new Screen(DEFAULT_SIZE, (answer) => {
      if (!this.#pty._socket.destroyed) this.#input.answer(answer);
    });
    const startedAt = Date.now();
    this.conduct = new Conduct(program ?? { kind: 'other', hasPrompt: false, startedAt: () => startedAt }, {
      view: () => this.screen.view(),
      hasForegroundJob: () => hasForegroundJob(this.#pty),
      onAttention: () => this.#tell('attention'),
      onTurn: () => this.#tell('turn'),
    });
    this.#activity = new ActivityWatch(this.screen, idleAfterSecs, (activity) => this.#setActivity(activity));

    keepLastOutput(this.#pty);
    this.#pty.onData((output) => ifPossible('take an agent’s output', () => this.#take(output)));
    this.#exited = new Promise((resolve) =>
      this.#pty.onExit(({ exitCode, signal }) => {
        this.#activity.stop();
        this.#end(signal ? SIGNAL_EXIT_BASE + signal : exitCode);
        resolve(true);
      }),
    );
  }

  get attention(): Attention {
    return this.conduct.attention;
  }

  /** Also while it asks something in mid-turn, or its task is being set up. */
  get isInTurn(): boolean {
    return isLive(this.status) && this.conduct.isInTurn;
  }

  /** The client that can type, unless it seems to have gone. */
  get typist(): Attachment | null {
    return this.#clients.typist;
  }

  /** The typist and the watchers. */
  get clients(): Attachment[] {
    return this.#clients.all;
  }

  /** Takes the place of any earlier typist. */
  attach(attachment: Attachment, size: Size): void {
    this.#clients.seat(attachment);
    this.resize(size);
  }

  watch(watcher: Watcher): void {
    this.#clients.addWatcher(watcher);
  }

  detach(attachment: Attachment): void {
    this.#clients.remove(attachment);
  }

  dismiss(parting: Parting): void {
    this.#clients.dismissAll(parting);
  }

  /** A client's input. False when the agent has left too much unread. */
  write(data: Buffer): boolean {
    if (this.#pty._socket.destroyed) return true;
    if (!this.#input.write(data)) return false;
    if (isTyped(data)) {
      this.screen.noteTyping();
      this.#activity.noteTyping();
      this.conduct.noteTyping(data);
    }
    return true;
  }

  resize({ rows, cols }: Size): void {
    if (this.#pty._socket.destroyed) return;
    const size = rows > 0 && cols > 0 ? { rows, cols: Math.max(MIN_COLUMNS, cols) } : DEFAULT_SIZE;
    const earlier = this.screen.size;
    this.screen.resize(size);
    this.#pty.resize(size.cols, size.rows);
    if (size.rows !== earlier.rows || size.cols !== earlier.cols) this.#clients.tellSize(size);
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

  #take(output: string): void {
    const forward = (text: string): void => {
      if (text !== '') this.#clients.send(text);
    };
    const alert = this.screen.feed(output, this.clients.length > 0 ? forward : undefined);
    this.#activity.noteOutput();
    this.#tell('output');
    if (!alert) return;
    // What came with the alert may show that it has gone back to work.
    if (this.attention === 'done') this.#activity.look();
    this.conduct.noteAlert(alert);
  }

  #setActivity(status: Activity): void {
    const isNew = status !== this.status;
    this.status = status;
    if (status === 'running') this.conduct.noteChange();
    else this.conduct.noteStillness();
    if (status === 'running') this.#tell('change');
    if (isNew) this.#tell('activity');
  }

  /** Unlike `emit`, it goes on to the next listener when one throws. */
  #tell<Name extends keyof Events>(name: Name, ...details: Events[Name]): void {
    for (const listener of this.rawListeners<keyof Events>(name)) {
      ifPossible(`act on a session’s ${name}`, () => Reflect.apply(listener, this, details));
    }
  }

  #end(code: number): void {
    const ownEnding = code === 0 ? 'completed' : 'failed';
    this.status = this.isHungUp ? 'stopped' : ownEnding;
    const exitCode = this.isHungUp ? null : code;
    this.#tell('exit', { status: this.status, exitCode, screen: this.screen.capture() });
    this.dismiss({ reason: 'exited', status: this.status });
    this.screen.dispose();
  }
}
