import { createServer, type Server } from 'node:http';
import type { Snapshot } from '../contract/monitor/snapshot.ts';
import { errorMessage } from '../contract/text/display-text.ts';
import { SECOND_MS } from '../contract/units.ts';

/** Each program is a time series of its own, which Prometheus has to keep. */
const MAX_PROGRAMS = 20;
const HTTP = { ok: 200, forbidden: 403, notFound: 404 };
/** Equal to no setting, so that the next call listens again. */
const FAILED_PORT = -1;
const LOOPBACK_HOST = /^(127\.0\.0\.1|localhost)(:\d+)?$/;

/** Serves Prometheus metrics on loopback. */
export class MetricsServer {
  warning: string | null = null;
  readonly #snapshot: () => Snapshot;
  #server?: Server;
  #port = 0;

  constructor(snapshot: () => Snapshot) {
    this.#snapshot = snapshot;
  }

  /** Port 0 turns it off. A port that was taken is tried again at each call. */
  listenOn(port: number): void {
    if (port === this.#port) return;
    this.#server?.close().closeAllConnections();
    this.#port = port;
    if (port === 0) {
      this.warning = null;
      return;
    }
    this.#server = createServer(async ({ url, headers }, response) => {
      // A web page can point a name of its own at loopback, but it cannot forge this header.
      if (!LOOPBACK_HOST.test(headers.host ?? '')) {
        response.writeHead(HTTP.forbidden).end();
      } else if (url?.split('?')[0] !== '/metrics') {
        response.writeHead(HTTP.notFound).end('See /metrics\n');
      } else {
        response.writeHead(HTTP.ok, { 'content-type': 'text/plain; version=0.0.4' });
        response.end(await render(this.#snapshot()));
      }
    });
    this.#server.on('error', (error) => {
      this.warning = `Metrics are off: ${errorMessage(error)}. Check integrations.metrics_port.`;
      this.#port = FAILED_PORT;
    });
    this.#server.listen(port, '127.0.0.1', () => {
      this.warning = null;
    });
  }
}

async function render({ usage, error, scanned_at: scannedAt, forecast }: Snapshot): Promise<string> {
  const { Gauge, Registry } = await import('prom-client');
  const registry = new Registry();
  const gauge = (name: string, help: string, value: number | [string, number][], label = ''): void => {
    const metric = new Gauge({
      name: `honk_${name}`,
      help,
      labelNames: label ? [label] : [],
      registers: [registry],
    });
    if (typeof value === 'number') metric.set(value);
    else for (const [key, each] of value) metric.set({ [label]: key }, each);
  };

  gauge('scan_success', 'Whether the latest scan worked', Number(usage !== null && error === null));
  if (usage && scannedAt) {
    const owned = usage.programs
      .slice(0, MAX_PROGRAMS)
      .map(({ name, pty_count: count }): [string, number] => [name, count]);
    gauge('scan_timestamp_seconds', 'When the last good scan ran', scannedAt / SECOND_MS);
    gauge('pool_used', 'PTYs that count against the nearest limit', usage.pool.used);
    gauge('pool_max', 'The nearest limit', usage.pool.max);
    gauge(
      'ptys',
      'PTYs by state',
      Object.entries({ ...usage.states, unattributed: usage.unattributed_ptys }),
      'state',
    );
    gauge('program_ptys', 'PTYs owned, for the largest programs', owned, 'program');
    gauge('suspected_leaks', 'Findings', usage.suspected_leaks.length);
  }
  if (forecast) gauge('exhaustion_seconds', 'Forecast time until the pool is full', forecast.seconds_left);
  return registry.metrics();
}
