/** StatsD's own. */
const DEFAULT_PORT = 8125;
/** A host has a letter, a dot or a colon, so that a port alone does not pass for one. */
const HOST = /^(?!\d+$)[\w.-]+$|^\[.+\]$/;

export interface StatsdAddress {
  host: string;
  port: number;
}

/** Reads `host`, `host:port` or `[::1]:port`, with or without `udp://`. Null for anything else. */
export function parseStatsdAddress(text: string): StatsdAddress | null {
  const url = `udp://${text.replace(/^udp:\/\//i, '')}`;
  if (!URL.canParse(url)) return null;
  const { hostname, host, port, href } = new URL(url);
  const hasMore = href.replace(/\/$/, '') !== `udp://${host}`;
  if (hasMore || port === '0' || !HOST.test(hostname)) return null;
  return { host: hostname.replace(/^\[|\]$/g, ''), port: port === '' ? DEFAULT_PORT : Number(port) };
}
