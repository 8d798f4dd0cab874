import { once } from 'node:events';
import { setTimeout as delay } from 'node:timers/promises';
import { INTEGRATIONS_OFF, type StatsdStatus } from '../../../contract/monitor/integrations.ts';
import { parseStatsdAddress, type StatsdAddress } from '../../../contract/settings/statsd-address.ts';
import { errorMessage } from '../../../contract/text/display-text.ts';
import type { Gauge } from './metrics-text.ts';

/** What fits one Ethernet frame, so that no packet is split on its way. */
const MAX_PACKET_BYTES = 1432;
/** A server takes each part of a name for a folder or a label, and a program can call itself anything. */
const MAX_LABEL_LENGTH = 64;
/** UDP has no answer, but a host with nothing on that port says so, and on a local network within this time. */
const REFUSAL_WAIT_MS = 200;

const MEANINGS: Record<string, string> = {
  ECONNREFUSED: 'Nothing listens at its address. Check its server, and integrations.statsd_address.',
  ENOTFOUND: 'Its host was not found. Check the network, and integrations.statsd_address.',
};

/** Sends the gauges to a StatsD server, over UDP. No scan waits for it. */
export class Statsd {
  status: StatsdStatus = INTEGRATIONS_OFF.statsd;
  readonly #onChange: () => void;
  #address = '';
  /** The latest that are still to be sent. */
  #waiting: Gauge[] | null = null;
  #isSending = false;
  /** The names with a label that the server last got. */
  #labelled: string[] = [];

  constructor(onChange: () => void) {
    this.#onChange = onChange;
  }

  /** An empty address turns it off. */
  aimAt(address: string): void {
    if (address === this.#address) return;
    this.#address = address;
    this.#labelled = [];
    this.#report({ state: address === '' ? 'off' : 'untried', problem: null });
  }

  /** `gather` is called only while it is on. */
  send(gather: () => Gauge[]): void {
    if (this.#address === '') return;
    this.#waiting = gather();
    if (!this.#isSending) void this.#sendWaiting();
  }

  /** One at a time, so that a name server that hangs cannot take up all of Node's threads. */
  async #sendWaiting(): Promise<void> {
    this.#isSending = true;
    for (let gauges = this.#waiting; gauges; gauges = this.#waiting) {
      this.#waiting = null;
      await this.#sendOnce(gauges);
    }
    this.#isSending = false;
  }

  async #sendOnce(gauges: Gauge[]): Promise<void> {
    const address = this.#address;
    const server = parseStatsdAddress(address);
    if (!server) return;
    const plain = gauges.flatMap((gauge) => ('value' in gauge ? [lineOf(gauge.name, gauge.value)] : []));
    const labelled = labelledValues(gauges);
    // A server repeats a gauge for ever, so a program that has gone would seem to keep its terminals.
    const gone = this.#labelled.filter((name) => !labelled.has(name)).map((name) => lineOf(name, 0));
    const lines = [...plain, ...[...labelled].map(([name, value]) => lineOf(name, value)), ...gone];

    const problem = await transmit(server, packetsOf(lines)).then(() => null, describeFailure);
    if (address !== this.#address) return;
    if (problem === null) this.#labelled = [...labelled.keys()];
    this.#report({ state: problem === null ? 'sending' : 'failed', problem });
  }

  #report(status: StatsdStatus): void {
    this.status = status;
    this.#onChange();
  }
}

/** Plain StatsD has no labels, so each becomes the last part of a name. Those that come out alike are added up. */
function labelledValues(gauges: Gauge[]): Map<string, number> {
  const values = new Map<string, number>();
  for (const gauge of gauges) {
    for (const [label, value] of 'values' in gauge ? gauge.values : []) {
      const name = `${gauge.name}.${label.slice(0, MAX_LABEL_LENGTH).replace(/[^\w-]/g, '_') || '_'}`;
      values.set(name, (values.get(name) ?? 0) + value);
    }
  }
  return values;
}

/** A sign would make it a change to the last value, and no gauge of Honk's means anything below zero. */
function lineOf(name: string, value: number): string {
  return `honk.${name}:${Math.max(0, value)}|g`;
}

function packetsOf(lines: string[]): string[] {
  const packets: string[] = [];
  for (const line of lines) {
    const longer = `${packets.at(-1)}\n${line}`;
    if (packets.length > 0 && longer.length <= MAX_PACKET_BYTES) packets[packets.length - 1] = longer;
    else packets.push(line);
  }
  return packets;
}

/** With a new socket each time, so that the host is looked up afresh. */
async function transmit({ host, port }: StatsdAddress, packets: string[]): Promise<void> {
  // Most monitors have no StatsD, and so need not load this.
  const { createSocket } = await import('node:dgram');
  // A name gets IPv4, since `localhost` may give ::1 first, where few servers listen.
  const socket = createSocket(host.includes(':') ? 'udp6' : 'udp4').unref();
  try {
    socket.connect(port, host);
    await once(socket, 'connect');
    await new Promise((resolve, reject) => {
      socket.on('error', reject);
      for (const packet of packets) socket.send(packet, (error) => error && reject(error));
      void delay(REFUSAL_WAIT_MS, null, { ref: false }).then(resolve);
    });
  } finally {
    socket.close();
  }
}

function describeFailure(error: NodeJS.ErrnoException): string {
  const meaning = MEANINGS[error.code ?? ''] ?? 'Honk tries again at each scan.';
  return `Metrics did not reach StatsD (${error.code ?? errorMessage(error)}). ${meaning}`;
}
