import { createHmac, randomUUID } from 'node:crypto';
import type { Settings } from '../contract/settings/settings.ts';

/** Without it, a short secret could be guessed from its stamp. */
const KEY = randomUUID();

/** Changes with the webhook's URL, and gives nothing of it away. */
export function webhookStamp({ integrations }: Settings): string {
  return createHmac('sha256', KEY).update(integrations.webhook_url).digest('hex');
}
