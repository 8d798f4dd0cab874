// What looks like a secret, for the screen. No list of patterns knows them all, so nothing that is stored or
// sent relies on this one: see `command-outline.ts`.

const MASK = '***';

const SECRET_NAME = String.raw`(?:[\w.-]{0,40}(?:token|secret|password|passwd|requirepass|masterauth|passphrase|credentials?|authorization|cookie|(?:api|access|private|secret|auth)key)|(?:[\w.-]{0,40}[-_.])?(?:key|pass|pwd?|auth|pat))`;
/** An outline's `…` is none. */
const VALUE = String.raw`(?!…(?:\s|$))(?:"[^"]*"?|'[^']*'?|\S+)`;
const SECRET_FLAG = new RegExp(`^--?${SECRET_NAME}$`, 'i');
const SECRET_ASSIGNMENT = new RegExp(`^(-{0,2}${SECRET_NAME}=).*`, 'is');

/** In each, the first group stays and the rest is masked. */
const SECRETS_IN_TEXT = [
  new RegExp(String.raw`((?<![\w-])--?${SECRET_NAME}\s+|(?<![\w.-])-{0,2}${SECRET_NAME}=)${VALUE}`, 'gi'),
  // Headers.
  /(\b(?:Authorization|Cookie|\w{1,20}(?:-\w{1,20}){0,3}-(?:Key|Token|Secret|Auth)):\s*(?:(?:Bearer|Basic|token)\s+)?)[^\s"']+/gi,
  // Settings that are passed as JSON.
  new RegExp(String.raw`("(?:${SECRET_NAME}|\w{0,40}key)"\s*:\s*")(?:[^"\\]|\\.)*`, 'gi'),
  // A URL's password, which may itself have an @.
  /(:\/\/[^\s:/@]*:)[^\s/]+(?=@)/g,
  // Keys that give themselves away by their prefix: OpenAI, Anthropic, Stripe, GitHub, GitLab, Slack, Google, AWS, JWTs.
  /()\b(?:sk-|[sr]k_live_|gh[pousr]_|github_pat_|glpat-|xox[a-z]-|AIza|AKIA|eyJ)(?=[\w.-]*[\dA-Z])[\w.-]{16,}/g,
];
/** Each of the above needs one of these. Most text has none, and this is far quicker to rule out. */
const HINT_OF_SECRET =
  /token|secret|pass|credential|auth|cookie|key|pw|pat|:\/\/|sk-|k_live|gh._|xox|AIza|AKIA|eyJ/i;

/** A variable's name says little about its value. The second form is `--env=NAME=value`. */
const ASSIGNMENT = /^((?:--[\w-]+=)?[A-Za-z_]\w*=).*/s;
const SECRETS_IN_COMMANDS = [
  new RegExp(String.raw`((?:^|[\s;&?(])[A-Za-z_]\w*=)${VALUE}`, 'g'),
  /(\s(?:-u|--user)[\s=][^\s:]*:)\S+/g,
  /(\b(?:mysql\w*|mariadb\S*|sshpass)\s(?:\S+\s)*?-p)\S+/g,
];
/** After `-p` comes a password, unless it is a port, a flag, a path or a prompt. */
const PLAIN_VALUE_OF_P = /^[\d:.]*$|^-|[\s/]/;

export function isSecretFlag(argument: string): boolean {
  return SECRET_FLAG.test(argument);
}

export function maskSecrets(text: string): string {
  return HINT_OF_SECRET.test(text) ? maskAll(text, SECRETS_IN_TEXT) : text;
}

/** By argument, since a secret may hold spaces that are lost in the joined text. */
export function maskArgument(argument: string, previous = ''): string {
  const isPassword = isSecretFlag(previous) || (previous === '-p' && !PLAIN_VALUE_OF_P.test(argument));
  return isPassword ? MASK : maskAll(argument, [SECRET_ASSIGNMENT, ASSIGNMENT]);
}

/** For what is inside one argument, as after `sh -c`, or in a process's title. */
export function maskCommandText(text: string): string {
  return maskAll(text, SECRETS_IN_COMMANDS);
}

function maskAll(text: string, patterns: RegExp[]): string {
  return patterns.reduce((masked, pattern) => masked.replace(pattern, `$1${MASK}`), text);
}
