import { createServer, type IncomingMessage, type Server, type ServerResponse } from 'node:http';
import { INTEGRATIONS_OFF, type MetricsStatus } from '../../../contract/monitor/integrations.ts';
import { errorMessage } from '../../../contract/text/display-text.ts';
import { logFailure } from '../../../system/log.ts';
import { renderMetrics, type Gauge } from './metrics-text.ts';

const HTTP = { ok: 200, forbidden: 403, notFound: 404, serverError: 500 };
/** No setting has this value, so the next call to `listenOn` tries the port again. */
const FAILED_PORT = -1;
const LOOPBACK_HOST = /^(127\.0\.0\.1|localhost)(:\d+)?$/;
/** A scraper keeps one open. The bound saves the descriptors that scans need. */
const MAX_CONNECTIONS = 32;

/** Serves Prometheus metrics on loopback. */
export class MetricsServer {
  status: MetricsStatus = INTEGRATIONS_OFF.metrics;
  readonly #gauges: () => Gauge[];
  readonly #onChange: () => void;
  #server?: Server;
  #port = 0;

  constructor(gauges: () => Gauge[], onChange: () => void) {
    this.#gauges = gauges;
    this.#onChange = onChange;
  }

  /** Port 0 turns it off. A port that was taken is tried again at each call. */
  listenOn(port: number): void {
    if (port === this.#port) return;
    this.#server?.close().closeAllConnections();
    this.#server = undefined;
    this.#port = port;
    if (port === 0) {
      this.#report(INTEGRATIONS_OFF.metrics);
      return;
    }

    const server = createServer((request, response) => {
      this.#answer(request, response).catch((error: unknown) => {
        logFailure('could not answer a request for metrics', error);
        response.statusCode = HTTP.serverError;
        response.end("The metrics could not be gathered. See Honk's log.\n");
      });
    });
    server.maxConnections = MAX_CONNECTIONS;
    server.on('error', (error) => {
      if (server !== this.#server) return;
      this.#port = FAILED_PORT;
      this.#report({ state: 'failed', port, problem: describeFailure(error, port) });
    });
    server.listen(port, '127.0.0.1', () => this.#report({ state: 'serving', port, problem: null }));
    this.#server = server;
  }

  async #answer({ url, headers }: IncomingMessage, response: ServerResponse): Promise<void> {
    // A web page can point a name of its own at loopback, but it cannot forge this header.
    if (!LOOPBACK_HOST.test(headers.host ?? '')) {
      response.writeHead(HTTP.forbidden).end();
    } else if (url?.split('?')[0] !== '/metrics') {
      response.writeHead(HTTP.notFound).end('See /metrics\n');
    } else {
      const text = await renderMetrics(this.#gauges());
      response.writeHead(HTTP.ok, { 'content-type': 'text/plain; version=0.0.4; charset=utf-8' }).end(text);
    }
  }

  #report(status: MetricsStatus): void {
    this.status = status;
    this.#onChange();
  }
}

function describeFailure(error: NodeJS.ErrnoException, port: number): string {
  const remedy = 'Choose another integrations.metrics_port.';
  if (error.code === 'EADDRINUSE') return `Metrics are off: port ${port} is taken (EADDRINUSE). ${remedy}`;
  if (error.code === 'EACCES') return `Metrics are off: you may not use port ${port} (EACCES). ${remedy}`;
  return `Metrics are off: ${errorMessage(error)}. Honk tries again at each scan.`;
}
