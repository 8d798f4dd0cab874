const ESCAPE = 0x1b;
const LONGEST_ENTER = '\x1b[13;1u';

/** What a terminal sends of its own accord, because a program asked, or while a person only scrolls and points. */
const REPORTS = new RegExp(
  [
    /\x1b\[[IO]/, // Focus
    /\x1b\[<?\d+;-?\d+;-?\d+[Mm]/, // The mouse: as SGR or urxvt,
    /\x1b\[M[^\x1b]{3,5}?(?=\x1b|$)/, // and as bytes
    /\x1b\[[?>]?[\d;]+(?:[Rcnt]|\$y)/, // Cursor position, device attributes, status, window and modes
    /\x1b\[(?:\?\d+u|>4;\d+m)/, // Keyboard protocols
    /\x1b\[[\d:]+;\d+:3[u~A-Z]/, // A key's release, such as that of the keys that switched windows
    /\x1b[\]P_][^\x07\x1b]*(?:\x07|\x1b\\)/, // Colours, the clipboard, a version and graphics
  ]
    .map(({ source }) => source)
    .join('|'),
  'g',
);

/** Also as the kitty protocol encodes it. */
export function endsInEnter(keys: Buffer): boolean {
  return /(?:[\r\n]|\x1b\[13(?:;1)?u)$/.test(keys.subarray(-LONGEST_ENTER.length).toString('latin1'));
}

/** Whether a person typed or pasted any of what a client sent. */
export function isTyped(data: Buffer): boolean {
  if (data[0] !== ESCAPE) return data.length > 0;
  return data.toString('latin1').replace(REPORTS, '') !== '';
}
