const ESCAPE = 0x1b;

/** What a terminal sends of its own accord, or because a program asked. */
const REPORTS = new RegExp(
  [
    /\x1b\[[IO]/, // Focus
    /\x1b\[<(?:3[2-9]|[45]\d|6[0-3]);-?\d+;-?\d+[Mm]/, // Mouse motion, which adds 32 to the button: as SGR,
    /\x1b\[(?:6[4-9]|[78]\d|9[0-5]);\d+;\d+M/, // as urxvt, which adds 32 more,
    /\x1b\[M[@-_][^\x1b]{2,4}?(?=\x1b|$)/, // and as bytes
    /\x1b\[[?>]?[\d;]+(?:[Rcnt]|\$y)/, // Cursor position, device attributes, status, window and modes
    /\x1b\[(?:\?\d+u|>4;\d+m)/, // Keyboard protocols
    /\x1b\[[\d:]+;\d+:3[u~A-Z]/, // A key's release, such as that of the keys that switched windows
    /\x1b[\]P_][^\x07\x1b]*(?:\x07|\x1b\\)/, // Colours, the clipboard, a version and graphics
  ]
    .map(({ source }) => source)
    .join('|'),
  'g',
);

/** Whether a person typed, pasted or clicked any of what a client sent. */
export function isTyped(data: Buffer): boolean {
  if (data[0] !== ESCAPE) return data.length > 0;
  return data.toString('latin1').replace(REPORTS, '') !== '';
}
