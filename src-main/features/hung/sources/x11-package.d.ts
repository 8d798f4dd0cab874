// The part of the untyped `x11` package that Honk uses.
declare module 'x11' {
  import type { EventEmitter } from 'node:events';
  import type { Duplex } from 'node:stream';

  /** Returning true marks an error as handled. */
  export type Callback<Value> = (error: Error | null, value: Value) => boolean;

  export interface Resources {
    QueryClientIds(specs: { client: number; mask: number }[], done: Callback<{ value: number[] }[]>): void;
  }

  export interface XEvent {
    name: string;
    wid: number;
    atom?: number;
    data?: number[];
  }

  export interface Pointer {
    rootX: number;
    rootY: number;
  }

  export interface Client extends EventEmitter {
    stream?: Duplex;
    screenNum: number | string;
    atoms: Record<string, number>;
    require(extension: 'res', done: Callback<Resources>): void;
    InternAtom(onlyIfExists: boolean, name: string, done: Callback<number>): void;
    GetProperty(
      remove: 0,
      window: number,
      name: number,
      type: 0,
      offset: 0,
      length: number,
      done: Callback<{ type: number; data: Buffer }>,
    ): void;
    QueryPointer(window: number, done: Callback<Pointer>): void;
    ChangeWindowAttributes(window: number, attributes: { eventMask: number }): void;
    SendClientMessage(
      destination: number,
      window: number,
      type: number,
      bitsPerItem: number,
      data: number[],
      mask: 0,
    ): void;
  }

  export interface Display {
    resource_base: number;
    screen: { root: number }[];
  }

  const x11: {
    createClient(options: object, done: Callback<Display>): Client;
    eventMask: { SubstructureNotify: number; PropertyChange: number };
  };
  export default x11;
}
