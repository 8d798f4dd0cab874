import { unescape } from 'node:querystring';
import type { WebhookFormat } from '../../../contract/settings/settings.ts';
import { describeFailure, mayPass } from './webhook-failure.ts';
import { composePost, type Message } from './webhook-formats.ts';

/** A server may ask for a wait, but every later alert waits too. */
const LONGEST_RETRY_WAIT_MS = 30_000;

interface Destination {
  url: string;
  format: WebhookFormat;
}

export interface Miss {
  problem: string;
  mayPass: boolean;
}

interface Effort {
  retries: number;
  timeLimitMs: number;
  signal: AbortSignal;
}

/** Posts one message. Resolves to why it failed, or to null. */
export async function deliver(
  { url, format }: Destination,
  message: Message,
  effort: Effort,
): Promise<Miss | null> {
  try {
    // Most monitors have no webhook, and so need not load Node's fetch.
    const { default: ky } = await import('ky');
    const { address, headers } = splitCredentials(url);
    const post = composePost(address, format, message);
    const response = await ky.post(post.address, {
      headers: { ...headers, ...post.headers },
      body: post.body,
      timeout: effort.timeLimitMs,
      signal: effort.signal,
      retry: {
        limit: effort.retries,
        methods: ['post'],
        retryOnTimeout: true,
        maxRetryAfter: LONGEST_RETRY_WAIT_MS,
      },
      redirect: 'manual',
    });
    await response.body?.cancel();
    return null;
  } catch (error) {
    return { problem: describeFailure(error as Error), mayPass: mayPass(error as Error) };
  }
}

/** `fetch` refuses a URL that has a user or a password. */
function splitCredentials(url: string): { address: URL; headers: Record<string, string> } {
  const address = new URL(url);
  if (address.username === '' && address.password === '') return { address, headers: {} };
  // Unlike decodeURIComponent, this takes a lone % as it stands.
  const credentials = unescape(`${address.username}:${address.password}`);
  address.username = '';
  address.password = '';
  return { address, headers: { authorization: `Basic ${Buffer.from(credentials).toString('base64')}` } };
}
