import { maskSecrets } from '../../../contract/text/secrets.ts';

/** More than is ever shown of a command, and a bound on the work of masking it. */
const MAX_LENGTH = 4000;

/** Masks what must not be published, beyond what `displayText` masks on the user's own screen. */
export function maskForStrangers(text: string, homes: string[]): string {
  const withoutSecrets = maskSecrets(text.slice(0, MAX_LENGTH));
  // One home may end in the other, as /var/home/me does in /home/me.
  const longestFirst = homes.toSorted((a, b) => b.length - a.length);
  return longestFirst.reduce(maskHome, withoutSecrets);
}

function maskHome(text: string, home: string): string {
  const names = home.split('/').filter(Boolean);
  if (names.length === 0) return text;
  // Agents also name folders after a path, as in -Users-me-project. With /root that would match flags.
  const slash = names.length > 1 ? '(?:/|-|%2F)' : '/';
  const pattern = names.map((name) => slash + name.replace(/[$()*+.?[\\\]^{|}]/g, '\\$&')).join('');
  return text.replace(new RegExp(`${pattern}(?!\\w)`, 'gi'), '~');
}
