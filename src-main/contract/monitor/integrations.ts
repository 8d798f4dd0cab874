export interface WebhookStatus {
  /** How the latest post to this URL went. */
  state: 'off' | 'untried' | 'delivered' | 'failed';
  posted_at: number | null;
  /** Why it failed, as a sentence that holds no part of the URL. */
  problem: string | null;
  /** Alerts that are still to be sent. */
  waiting: number;
  /** Alerts that never reached this URL. */
  lost: number;
}

export interface MetricsStatus {
  state: 'off' | 'serving' | 'failed';
  port: number;
  problem: string | null;
}

export interface StatsdStatus {
  /** `sending` says only that nothing was refused, since StatsD never answers. */
  state: 'off' | 'untried' | 'sending' | 'failed';
  problem: string | null;
}

export interface IntegrationsStatus {
  webhook: WebhookStatus;
  metrics: MetricsStatus;
  statsd: StatsdStatus;
}

export const INTEGRATIONS_OFF: IntegrationsStatus = {
  webhook: { state: 'off', posted_at: null, problem: null, waiting: 0, lost: 0 },
  metrics: { state: 'off', port: 0, problem: null },
  statsd: { state: 'off', problem: null },
};
