import type { Alert } from '../contract/monitor/snapshot.ts';
import { escapeMarkup } from '../system/desktop-notice.ts';

const MAX_IN_FLIGHT = 10;

/** Posts alerts as Slack's incoming webhooks take them. No scan ever waits for it. */
export class Webhook {
  warning: string | null = null;
  readonly #timeLimitMs: number;
  #inFlight = 0;

  constructor(timeLimitMs = 5000) {
    this.#timeLimitMs = timeLimitMs;
  }

  async post(url: string, { title, body }: Alert): Promise<void> {
    if (this.#inFlight >= MAX_IN_FLIGHT) return;
    this.#inFlight++;
    try {
      const { default: ky } = await import('ky');
      const response = await ky.post(url, {
        json: { text: escapeMarkup(`${title}\n${body}`), mrkdwn: false },
        timeout: this.#timeLimitMs,
        retry: { limit: 2, methods: ['post'], retryOnTimeout: true, maxRetryAfter: 30_000 },
        redirect: 'manual',
      });
      await response.body?.cancel();
      this.warning = null;
    } catch (error) {
      // Not the message, which would give away the secret in the URL.
      const { response, cause, name } = error as Error & { response?: Response; cause?: { code?: string } };
      this.warning = `The webhook failed (${response ? `HTTP ${response.status}` : (cause?.code ?? name)}). Check integrations.webhook_url.`;
    } finally {
      this.#inFlight--;
    }
  }
}
