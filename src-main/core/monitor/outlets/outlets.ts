import { isDeepStrictEqual } from 'node:util';
import { INTEGRATIONS_OFF, type IntegrationsStatus } from '../../../contract/monitor/integrations.ts';
import { bodyWithCommand, type Alert } from '../../../contract/monitor/snapshot.ts';
import type { Settings } from '../../../contract/settings/settings.ts';
import type { Gauge } from './metrics-text.ts';
import { MetricsServer } from './metrics.ts';
import { Webhook } from './webhook.ts';

interface Owner {
  gauges: () => Gauge[];
  /** Called when `status` has changed. */
  onChange: () => void;
}

/** What the monitor tells other programs: alerts to a webhook, and metrics to Prometheus. */
export class Outlets {
  status: IntegrationsStatus = INTEGRATIONS_OFF;
  readonly #webhook = new Webhook(() => this.#update());
  readonly #metrics: MetricsServer;
  readonly #onChange: () => void;
  #isStopped = false;

  constructor({ gauges, onChange }: Owner) {
    this.#metrics = new MetricsServer(gauges, () => this.#update());
    this.#onChange = onChange;
  }

  get warnings(): string[] {
    const { problem } = this.#metrics.status;
    return [...this.#webhook.warnings, ...(problem ? [problem] : [])];
  }

  /** Cheap when nothing has changed. A port that was taken is tried again at each call. */
  configure({ webhook_url: url, metrics_port: port }: Settings['integrations']): void {
    if (this.#isStopped) return;
    this.#webhook.aimAt(url);
    this.#metrics.listenOn(port);
  }

  post(alert: Alert): void {
    this.#webhook.post({ title: alert.title, body: bodyWithCommand(alert) });
  }

  /** `status` says how it went. */
  testWebhook(): Promise<void> {
    return this.#webhook.test();
  }

  async stop(): Promise<void> {
    this.#isStopped = true;
    this.#metrics.listenOn(0);
    await this.#webhook.stop();
  }

  #update(): void {
    const status = { webhook: this.#webhook.status, metrics: this.#metrics.status };
    if (this.#isStopped || isDeepStrictEqual(status, this.status)) return;
    this.status = status;
    this.#onChange();
  }
}
