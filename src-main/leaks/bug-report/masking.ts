const MASK = '***';
/** More than is ever shown of a command, and a bound on the work of masking it. */
const MAX_LENGTH = 4000;

/** Keys that give themselves away by their prefix: OpenAI and Anthropic, GitHub, GitLab, Slack, Google, AWS, JWTs. */
const KNOWN_KEYS = /\b(?:sk-|gh[pousr]_|github_pat_|glpat-|xox[a-z]-|AIza|AKIA|eyJ)[\w.-]{16,}/g;
/** As in settings that are passed as JSON. */
const JSON_SECRETS = /("[\w.-]{0,40}(?:token|secret|password|authorization|key)"\s*:\s*")(?:[^"\\]|\\.)*/gi;

/** Masks what must not be published, beyond what `displayText` masks on the user's own screen. */
export function maskForStrangers(text: string, homes: string[]): string {
  const withoutSecrets = text
    .slice(0, MAX_LENGTH)
    .replace(KNOWN_KEYS, MASK)
    .replace(JSON_SECRETS, `$1${MASK}`);
  // One may end in the other, as /var/home/me does in /home/me.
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
