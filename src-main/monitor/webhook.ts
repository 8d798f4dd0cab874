import type { Alert } from '../contract/monitor/snapshot.ts';
import { escapeMarkup } from '../system/desktop-notice.ts';

/** Posts to a server that hangs must not pile up, so an alert beyond these is dropped. */
const MAX_IN_FLIGHT = 10;
// An alert is soon out of date, so each try is short, and there are few of them.
const TIME_LIMIT_MS = 5000;
const RETRIES = 2;
const LONGEST_RETRY_WAIT_MS = 30_000;

/** Posts alerts as Slack's incoming webhooks take them. No scan ever waits for it. */
export class Webhook {
  warning: string | null = null;
  readonly #timeLimitMs: number;
  #inFlight = 0;

  constructor(timeLimitMs = TIME_LIMIT_MS) {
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
        retry: {
          limit: RETRIES,
          methods: ['post'],
          retryOnTimeout: true,
          maxRetryAfter: LONGEST_RETRY_WAIT_MS,
        },
        redirect: 'manual',
      });
      await response.body?.cancel();
      this.warning = null;
    } catch (error) {
      // Not the message, which would give away the secret in the URL.
      const { response, cause, name } = error as Error & { response?: Response; cause?: { code?: string } };
      const why = response ? `HTTP ${response.status}` : (cause?.code ?? name);
      this.warning = `The webhook failed (${why}). Check integrations.webhook_url.`;
    } finally {
      this.#inFlight--;
    }
  }
}
