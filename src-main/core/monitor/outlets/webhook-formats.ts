import type { Alert } from '../../../contract/monitor/snapshot.ts';
import type { WebhookFormat } from '../../../contract/settings/settings.ts';
import { escapeMarkup } from '../../../system/desktop-notice.ts';

/** Discord refuses more characters than this, and ntfy makes an attachment of more bytes. Counting bytes suits both. */
const MAX_BYTES = { discord: 2000, ntfy: 4000, title: 250 };
const ELLIPSIS = '…';
/** Discord's flag against previews of links. */
const SUPPRESS_EMBEDS = 4;

const DISCORD_HOST = /(^|\.)discord(app)?\.com$/;
/** An id as long as Discord's, so that a proxy for it is known too, and nobody's own `/api/webhooks/7/x`. */
const DISCORD_PATH = /^\/api(\/v\d+)?\/webhooks\/\d{17,}\/[\w-]+(\/slack)?\/?$/;
/** What begins Discord's markup anywhere, what begins it at the start of a line, and a link's colon. */
const DISCORD_MARKUP = /[\\*_~`|<[@]|(?<=^ *)[#>+-]|(?<=^ *\d+)\.|:(?=\/\/)/gm;
const NTFY_HOST = /(^|\.)ntfy([.-]|$)/;
/** With one of these, ntfy was told to fill a template from JSON. */
const NTFY_TEMPLATE = ['template', 'tpl', 'x-template'];
const NTFY_PRIORITY = ['priority', 'prio', 'p', 'x-priority'];

export type Message = Pick<Alert, 'title' | 'body'> & { level?: Alert['level'] };

export interface Post {
  address: URL;
  headers: Record<string, string>;
  body: string;
}

const JSON_HEADERS = { 'content-type': 'application/json' };

/** What the service at this address expects. In each, other people's text stays text. */
export function composePost(address: URL, format: WebhookFormat, message: Message): Post {
  const compose = { slack: forSlack, discord: forDiscord, ntfy: forNtfy };
  return compose[format === 'auto' ? formatOf(address) : format](address, message);
}

function formatOf({ hostname, pathname, searchParams }: URL): Exclude<WebhookFormat, 'auto'> {
  if (DISCORD_HOST.test(hostname) || DISCORD_PATH.test(pathname)) return 'discord';
  const hasTemplate = NTFY_TEMPLATE.some((name) => searchParams.has(name));
  return NTFY_HOST.test(hostname) && !hasTemplate ? 'ntfy' : 'slack';
}

function forSlack(address: URL, { title, body }: Message): Post {
  const message = { text: escapeMarkup(`${title}\n${body}`), mrkdwn: false };
  return { address, headers: JSON_HEADERS, body: JSON.stringify(message) };
}

function forDiscord(given: URL, { title, body }: Message): Post {
  const address = new URL(given);
  // Its endpoint for Slack's format has no way to forbid mentions.
  address.pathname = address.pathname.replace(/(\/slack)?\/?$/, '');
  // Otherwise it reports success for a message that it then fails to save.
  address.searchParams.set('wait', 'true');
  const escape = (text: string): string => text.replace(DISCORD_MARKUP, '\\$&');
  const content = `**${escape(clipped(title, MAX_BYTES.title))}**\n${escape(body)}`;
  const message = {
    content: clipped(content, MAX_BYTES.discord),
    allowed_mentions: { parse: [] },
    flags: SUPPRESS_EMBEDS,
  };
  return { address, headers: JSON_HEADERS, body: JSON.stringify(message) };
}

function forNtfy(address: URL, { title, body, level }: Message): Post {
  // A header would beat the priority that a person put in the URL.
  const isUrgent = level === 'critical' && !NTFY_PRIORITY.some((name) => address.searchParams.has(name));
  const headers = {
    'content-type': 'text/plain; charset=utf-8',
    // As RFC 2047 has it, so that any text can be in a header.
    'x-title': `=?UTF-8?B?${Buffer.from(clipped(title, MAX_BYTES.title)).toString('base64')}?=`,
    ...(isUrgent && { 'x-priority': 'high' }),
  };
  return { address, headers, body: clipped(body, MAX_BYTES.ntfy) };
}

/** Never within a character. */
function clipped(text: string, maxBytes: number): string {
  if (Buffer.byteLength(text) <= maxBytes) return text;
  const room = new Uint8Array(maxBytes - Buffer.byteLength(ELLIPSIS));
  const { read } = new TextEncoder().encodeInto(text, room);
  return `${text.slice(0, read)}${ELLIPSIS}`;
}
