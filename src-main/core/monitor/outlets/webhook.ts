import { setTimeout as delay } from 'node:timers/promises';
import { INTEGRATIONS_OFF, type WebhookStatus } from '../../../contract/monitor/integrations.ts';
import type { WebhookFormat } from '../../../contract/settings/settings.ts';
import { describeMoment, plural } from '../../../contract/text/quantities.ts';
import { HOUR_MS, MINUTE_MS } from '../../../contract/units.ts';
import { logFailure } from '../../../system/log.ts';
import { deliver, type Miss } from './webhook-delivery.ts';
import type { Message } from './webhook-formats.ts';

const LIMITS = {
  /** Far more than one scan raises, and a bound on what piles up behind a server that hangs. */
  waiting: 100,
  /** Each try is short, since later alerts wait for it. */
  tryMs: 5000,
  /** Without a desktop nothing else would tell of an alert, so it outlasts a server's restart or a network's outage. */
  keepTryingMs: HOUR_MS,
  /** Between the rounds of tries. */
  restMs: 15_000,
  /** Enough for a healthy server to take a backlog, and too short to make quitting feel stuck. */
  stopMs: 2000,
};
const RETRIES = 2;
/** Once the webhook works again, a loss is old news after this. */
const LOSS_WARNING_MS = HOUR_MS;
const TEST_MESSAGE: Message = { title: 'A test from Honk', body: 'Alerts will arrive here.' };

type Waiting = Message & { raisedAt: number };
type Outcome = Pick<WebhookStatus, 'state' | 'posted_at' | 'problem'>;

/** Sends alerts one at a time, in order, and accounts for each that is lost. No scan waits for it. */
export class Webhook {
  readonly #onChange: () => void;
  readonly #limits: typeof LIMITS;
  /** The first is the one being sent. */
  readonly #queue: Waiting[] = [];
  #url = '';
  #format: WebhookFormat = 'auto';
  /** Aborted when the URL or its format changes, so that no answer from the old one counts for the new. */
  #sameUrl = new AbortController();
  #sending: Promise<void> | null = null;
  #latest: Outcome = INTEGRATIONS_OFF.webhook;
  #lost = 0;
  #lostAt = 0;

  constructor(onChange: () => void, limits: Partial<typeof LIMITS> = {}) {
    this.#onChange = onChange;
    this.#limits = { ...LIMITS, ...limits };
  }

  get status(): WebhookStatus {
    return { ...this.#latest, waiting: this.#queue.length, lost: this.#lost };
  }

  get warnings(): string[] {
    if (this.#latest.problem) return [this.#latest.problem];
    const hasLostLately = this.#lost > 0 && Date.now() - this.#lostAt < LOSS_WARNING_MS;
    return hasLostLately ? [`${plural(this.#lost, 'alert')} never reached the webhook. See Honk's log.`] : [];
  }

  /** An empty URL turns it off. Alerts that are waiting go to the new URL. */
  aimAt(url: string, format: WebhookFormat = 'auto'): void {
    if (url === this.#url && format === this.#format) return;
    if (url === '') this.#giveUp('The webhook was turned off.');
    this.#url = url;
    this.#format = format;
    this.#sameUrl.abort();
    this.#sameUrl = new AbortController();
    this.#latest = { state: url === '' ? 'off' : 'untried', posted_at: null, problem: null };
    this.#lost = 0;
    this.#onChange();
  }

  post(alert: Message): void {
    if (this.#url === '') return;
    this.#queue.push({ ...alert, raisedAt: Date.now() });
    if (this.#queue.length > this.#limits.waiting) {
      // The oldest that is not being sent, since the newest says most about the present.
      const dropped = this.#queue.splice(1, 1);
      this.#lose(dropped, `More than ${this.#limits.waiting} alerts were waiting.`);
    }
    this.#sending ??= this.#sendAll();
    this.#onChange();
  }

  /** One try, ahead of the queue, since a person waits for it. */
  async test(): Promise<void> {
    if (this.#url === '') throw new Error('There is no webhook to test. Give its URL first.');
    await this.#send(TEST_MESSAGE, 0);
    this.#onChange();
  }

  async stop(): Promise<void> {
    await Promise.race([this.#sending, delay(this.#limits.stopMs, null, { ref: false })]);
    this.#giveUp('Honk stopped watching before it was sent.');
    this.aimAt('');
  }

  async #sendAll(): Promise<void> {
    for (let alert = this.#queue[0]; alert; alert = this.#queue[0]) {
      const { signal } = this.#sameUrl;
      const miss = await this.#send(withTimeIfLate(alert), RETRIES);
      if (signal.aborted) continue;
      if (miss?.mayPass && Date.now() - alert.raisedAt < this.#limits.keepTryingMs) {
        this.#onChange();
        // A new URL cuts the rest short, which is no failure.
        await delay(this.#limits.restMs, null, { signal, ref: false }).catch(() => {});
        continue;
      }
      this.#queue.shift();
      if (miss) this.#lose([alert], miss.problem);
      this.#onChange();
    }
    this.#sending = null;
  }

  async #send(message: Message, retries: number): Promise<Miss | null> {
    const { signal } = this.#sameUrl;
    const destination = { url: this.#url, format: this.#format };
    const miss = await deliver(destination, message, { retries, timeLimitMs: this.#limits.tryMs, signal });
    const state = miss ? 'failed' : 'delivered';
    if (!signal.aborted) this.#latest = { state, posted_at: Date.now(), problem: miss?.problem ?? null };
    return miss;
  }

  #giveUp(why: string): void {
    this.#lose(this.#queue.splice(0), why);
  }

  #lose(alerts: Message[], why: string): void {
    for (const { title } of alerts) {
      logFailure(`"${title}" did not reach the webhook`, why);
      this.#lost++;
      this.#lostAt = Date.now();
    }
  }
}

/** A late alert says when it was raised, since its figures are out of date. */
function withTimeIfLate({ raisedAt, body, ...rest }: Waiting): Message {
  const isLate = Date.now() - raisedAt >= MINUTE_MS;
  return { ...rest, body: isLate ? `${body}\nThis alert was raised ${describeMoment(raisedAt)}.` : body };
}
