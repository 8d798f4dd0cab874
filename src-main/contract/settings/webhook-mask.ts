import type { Settings } from './settings.ts';

export const MASK = '••••';

/** Keeps the host, by which a person knows their webhook. A secret may be in any other part. */
export function maskUrl(text: string): string {
  if (!URL.canParse(text)) return text === '' ? '' : MASK;
  const { protocol, username, password, host, pathname, search, hash } = new URL(text);
  const credentials = username || password ? `${MASK}@` : '';
  const rest = `${pathname}${search}${hash}` === '/' ? '' : `/${MASK}`;
  return `${protocol}//${credentials}${host}${rest}`;
}

/** The settings as the dashboard gets them. It may replace the webhook's URL, but never reads it. */
export function withSecretMasked(settings: Settings): Settings {
  const { integrations } = settings;
  return { ...settings, integrations: { ...integrations, webhook_url: maskUrl(integrations.webhook_url) } };
}
