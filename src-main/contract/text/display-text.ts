/** Enough to recognise a command by, and a bound on the work of masking it. */
const MAX_LENGTH = 1000;
const HEXADECIMAL = 16;
const LARGEST_BYTE = 0xff;
const MASK = '***';

const SECRET_NAME = String.raw`[\w.-]{0,40}(?:token|secret|password|passwd|passphrase|credentials?|authorization|(?:api|access|private|secret|auth)[-_]?key)`;
const VALUE = String.raw`(?:"[^"]*"?|'[^']*'?|\S+)`;
const SECRET_FLAG = new RegExp(`^--?${SECRET_NAME}$`, 'i');
const SECRET_ASSIGNMENT = new RegExp(`^(${SECRET_NAME}=).*`, 'is');
const SECRETS_IN_TEXT = [
  new RegExp(String.raw`((?<![\w-])--?${SECRET_NAME}\s+|(?<![\w.-])${SECRET_NAME}=)${VALUE}`, 'gi'),
  /(\bAuthorization:\s*(?:(?:Bearer|Basic|token)\s+)?)[^\s"']+/gi,
  /(:\/\/[^\s:/@]*:)[^\s/@]+(?=@)/g,
];
/** Each of the above needs one of these. Most text has none, and this is far quicker to rule out. */
const HINT_OF_SECRET = /token|secret|pass|credential|authorization|key|:\/\//i;

// Controls, line separators, and the marks that reorder text around them.
const UNPRINTABLE = /[\p{Cc}\u2028\u2029\u202a-\u202e\u2066-\u2069]/gu;

/** Makes other people's text safe to show or log: bounded, secrets masked, controls spelled out. */
export function displayText(text: string): string {
  const bounded = text.length > MAX_LENGTH ? `${text.slice(0, MAX_LENGTH)}…` : text;
  const secrets = HINT_OF_SECRET.test(bounded) ? SECRETS_IN_TEXT : [];
  return escapeControls(secrets.reduce((masked, secret) => masked.replace(secret, `$1${MASK}`), bounded));
}

/** Masks by argument first, since a secret may hold spaces that are lost in the joined text. */
export function displayCommand(argv: string[]): string {
  const masked = argv
    .slice(0, MAX_LENGTH)
    .map((argument, index) =>
      SECRET_FLAG.test(argv[index - 1] ?? '') ? MASK : argument.replace(SECRET_ASSIGNMENT, `$1${MASK}`),
    );
  return displayText(masked.join(' '));
}

export function escapeControls(text: string): string {
  return text.replace(UNPRINTABLE, (character) => {
    const code = character.charCodeAt(0);
    const digits = code.toString(HEXADECIMAL);
    return code > LARGEST_BYTE ? `\\u${digits}` : `\\x${digits.padStart(2, '0')}`;
  });
}

export function errorMessage(error: unknown): string {
  return escapeControls(error instanceof Error ? error.message : String(error));
}

export function capitalised(phrase: string): string {
  return `${phrase.charAt(0).toUpperCase()}${phrase.slice(1)}`;
}
