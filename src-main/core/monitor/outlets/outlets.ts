import { isDeepStrictEqual } from 'node:util';
import { INTEGRATIONS_OFF, type IntegrationsStatus } from '../../../contract/monitor/integrations.ts';
import { bodyWithCommand, type Alert } from '../../../contract/monitor/snapshot.ts';
import type { Settings } from '../../../contract/settings/settings.ts';
import type { Gauge } from './metrics-text.ts';
import { MetricsServer } from './metrics.ts';
import { Statsd } from './statsd.ts';
import { Webhook } from './webhook.ts';

interface Owner {
  gauges: () => Gauge[];
  /** Called when `status` has changed. */
  onChange: () => void;
}

/** What the monitor tells other programs: alerts to a webhook, and metrics to Prometheus and StatsD. */
export class Outlets {
  status: IntegrationsStatus = INTEGRATIONS_OFF;
  readonly #webhook = new Webhook(() => this.#update());
  readonly #statsd = new Statsd(() => this.#update());
  readonly #metrics: MetricsServer;
  readonly #gauges: () => Gauge[];
  readonly #onChange: () => void;
  #isStopped = false;

  constructor({ gauges, onChange }: Owner) {
    this.#metrics = new MetricsServer(gauges, () => this.#update());
    this.#gauges = gauges;
    this.#onChange = onChange;
  }

  get warnings(): string[] {
    const problems = [this.#metrics.status.problem, this.#statsd.status.problem];
    return [...this.#webhook.warnings, ...problems.filter((problem) => problem !== null)];
  }

  /** Cheap when nothing has changed. A port that was taken is tried again at each call. */
  configure(settings: Settings['integrations']): void {
    if (this.#isStopped) return;
    this.#webhook.aimAt(settings.webhook_url, settings.webhook_format);
    this.#metrics.listenOn(settings.metrics_port);
    this.#statsd.aimAt(settings.statsd_address);
  }

  post(alert: Alert): void {
    this.#webhook.post({ title: alert.title, body: bodyWithCommand(alert), level: alert.level });
  }

  /** Also after one that failed, which is a gauge too. */
  afterScan(): void {
    this.#statsd.send(this.#gauges);
  }

  /** `status` says how it went. */
  testWebhook(): Promise<void> {
    return this.#webhook.test();
  }

  async stop(): Promise<void> {
    this.#isStopped = true;
    this.#metrics.listenOn(0);
    this.#statsd.aimAt('');
    await this.#webhook.stop();
  }

  #update(): void {
    const status = {
      webhook: this.#webhook.status,
      metrics: this.#metrics.status,
      statsd: this.#statsd.status,
    };
    if (this.#isStopped || isDeepStrictEqual(status, this.status)) return;
    this.status = status;
    this.#onChange();
  }
}
