import x11, {
  type Callback,
  type Client,
  type Display,
  type Pointer,
  type Resources,
  type XEvent,
} from 'x11';
import { OutOfPatience, patiently } from '../../../system/patience.ts';

/** A local server answers at once, so one that takes this long is frozen. */
const PATIENCE = { failure: 'the display did not answer', limitMs: 10_000 };
/** The X-Resource extension's mask that asks for a client's PID. */
const LOCAL_CLIENT_PID = 2;
/** A request for a property must name a length. This is more windows than a desktop has. */
const MAX_WORDS = 4096;
const WORD_BYTES = 4;
const WORD_BITS = 32;

export interface ClientWindow {
  id: number;
  /** From the server, which knows who connected. A window's own `_NET_WM_PID` may say anything. */
  pid: number;
  answersPings: boolean;
}

/** The few X11 requests that Honk makes, as promises that fail when the display goes away. */
export class XDisplay {
  readonly #client: Client;
  readonly #ready: Promise<Display>;
  readonly #waiting = new Set<(error: Error) => void>();
  #failure?: Error;
  #root = 0;
  #atoms = { protocols: 0, ping: 0, clientList: 0, title: 0, oldTitle: 0 };
  #resources?: Resources;
  /** As last read, until the server says that the list has changed. */
  #windowIds: Promise<number[] | null> | null = null;

  constructor() {
    let client!: Client;
    this.#ready = this.#call((done) => {
      client = x11.createClient({ disableBigRequests: true, shm: false }, done);
    });
    this.#client = client;
  }

  async open(onAnswer: (window: number) => void): Promise<void> {
    const display = await this.#ready;
    const client = this.#client;
    client.on('end', () => this.#fail(new Error('the display went away')));
    // Protocol errors carry a sequence number, and only mean that a window has just closed.
    client.on('error', (error: Error) => {
      if (!('seq' in error)) this.#fail(error);
    });
    // The package shares one atom cache among connections, but atoms differ after a server restart.
    client.atoms = {};
    const atom = (name: string): Promise<number> =>
      this.#call((done) => client.InternAtom(false, name, done));
    this.#atoms = {
      protocols: await atom('WM_PROTOCOLS'),
      ping: await atom('_NET_WM_PING'),
      clientList: await atom('_NET_CLIENT_LIST'),
      title: await atom('_NET_WM_NAME'),
      oldTitle: await atom('WM_NAME'),
    };
    this.#root = display.screen[Number(client.screenNum)]?.root ?? 0;
    this.#resources = await this.#call<Resources>((done) => client.require('res', done));

    // Over ssh or from a container, the server's PIDs would name unrelated processes of ours.
    if ((await this.#pidOf(display.resource_base)) !== process.pid) {
      throw new Error('the display belongs to another machine or container');
    }

    const { SubstructureNotify, PropertyChange } = x11.eventMask;
    client.ChangeWindowAttributes(this.#root, { eventMask: SubstructureNotify | PropertyChange });
    client.on('event', ({ name, wid, atom: property, data }: XEvent) => {
      if (name === 'PropertyNotify' && property === this.#atoms.clientList) this.#windowIds = null;
      if (name === 'ClientMessage' && wid === this.#root && data?.[0] === this.#atoms.ping) {
        onAnswer(data[2] ?? 0);
      }
    });
  }

  async listWindows(): Promise<ClientWindow[]> {
    this.#windowIds ??= this.#words(this.#root, this.#atoms.clientList);
    const ids = await this.#windowIds;
    if (!ids) throw new Error('no window manager is listing the windows');
    const windows = await Promise.all(
      ids.map(async (id) => {
        const questions = Promise.all([this.#pidOf(id), this.#words(id, this.#atoms.protocols)]);
        // The window has just closed, or else the display has failed, which is thrown below.
        const [pid, protocols] = await questions.catch(() => []);
        return pid ? [{ id, pid, answersPings: protocols?.includes(this.#atoms.ping) ?? false }] : [];
      }),
    );
    if (this.#failure) throw this.#failure;
    return windows.flat();
  }

  /** The server keeps it, so a hung app has one too. Empty for a window that has none, or has just closed. */
  async titleOf(window: number): Promise<string> {
    const { title, oldTitle } = this.#atoms;
    const reads = Promise.all([this.#property(window, title), this.#property(window, oldTitle)]);
    const [unicode, latin] = await reads.catch(() => []);
    return unicode?.toString() || latin?.toString('latin1') || '';
  }

  /** In pixels from the screen's corner. It does not need `open`. */
  async pointer(): Promise<{ x: number; y: number }> {
    const { screen } = await this.#ready;
    const client = this.#client.on('error', (error: Error) => this.#fail(error));
    const root = screen[Number(client.screenNum)]?.root ?? 0;
    const { rootX, rootY } = await this.#call<Pointer>((done) => client.QueryPointer(root, done));
    return { x: rootX, y: rootY };
  }

  ping(window: number): void {
    const { protocols, ping } = this.#atoms;
    this.#client.SendClientMessage(window, window, protocols, WORD_BITS, [ping, 0, window, 0, 0], 0);
  }

  close(): void {
    this.#fail(new Error('the display is closed'));
    this.#client?.stream?.destroy();
  }

  /** From the server, since a window can claim any PID as its own. */
  async #pidOf(resource: number): Promise<number | undefined> {
    const ids = await this.#call<{ value: number[] }[]>((done) =>
      this.#resources?.QueryClientIds([{ client: resource, mask: LOCAL_CLIENT_PID }], done),
    );
    return ids[0]?.value[0];
  }

  /** Null when it is not set. */
  async #property(window: number, property: number): Promise<Buffer | null> {
    const { type, data } = await this.#call<{ type: number; data: Buffer }>((done) =>
      this.#client.GetProperty(0, window, property, 0, 0, MAX_WORDS, done),
    );
    return type === 0 ? null : data;
  }

  async #words(window: number, property: number): Promise<number[] | null> {
    const data = await this.#property(window, property);
    if (!data) return null;
    const length = Math.floor(data.length / WORD_BYTES);
    return Array.from({ length }, (_, index) => data.readUInt32LE(index * WORD_BYTES));
  }

  #call<Value>(send: (done: Callback<Value>) => void): Promise<Value> {
    if (this.#failure) return Promise.reject(this.#failure);
    const answer = new Promise<Value>((resolve, reject) => {
      const settle = (error: Error | null, value?: Value): boolean => {
        this.#waiting.delete(settle);
        if (error) reject(error);
        else resolve(value as Value);
        return true;
      };
      this.#waiting.add(settle);
      send(settle);
    });
    return patiently(PATIENCE, () => answer).catch((error: unknown) => {
      if (error instanceof OutOfPatience) this.#fail(error);
      throw error;
    });
  }

  #fail(error: Error): void {
    this.#failure ??= error;
    for (const settle of this.#waiting) settle(error);
  }
}
