// In the C locale both tools spell out each byte that is not ASCII, so a path would match no pattern.

const HIGH_BIT = 0x80;
/** What sets a control character apart from its letter. */
const CONTROL_BIT = 0x40;
/** `ps` writes this byte in octal, since the rest of it would be a space. */
const META_SPACE = { spelling: '\\240', byte: 0xa0 };

const PS_BYTE = /M-[!-~]|M\^[@-_]|\\240/g;
const PS_FOLLOWER = String.raw`(?:M-[!-?]|M\^[@-_]|\\240)`;
/** Only whole UTF-8 characters, since `M-x` can also be plain text, as in `LLM-tools`. */
const PS_CHARACTER = new RegExp(
  `M-[B-_]${PS_FOLLOWER}|M-[\`-o]${PS_FOLLOWER}{2}|M-[p-t]${PS_FOLLOWER}{3}`,
  'g',
);
const LSOF_BYTES = /(?:\\x[89a-f][\da-f])+/g;

export function unescapePs(text: string): string {
  return text.replace(PS_CHARACTER, (character) => {
    const spellings = character.match(PS_BYTE) ?? [];
    return Buffer.from(spellings.map(byteOf)).toString();
  });
}

export function unescapeLsof(text: string): string {
  return text.replace(LSOF_BYTES, (bytes) => Buffer.from(bytes.replaceAll('\\x', ''), 'hex').toString());
}

function byteOf(spelling: string): number {
  if (spelling === META_SPACE.spelling) return META_SPACE.byte;
  const letter = spelling.charCodeAt(2);
  return HIGH_BIT | (spelling.startsWith('M^') ? letter ^ CONTROL_BIT : letter);
}
