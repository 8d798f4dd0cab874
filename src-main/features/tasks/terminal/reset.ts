const POP_KEYBOARD_PROTOCOL = '\x1b[<99u';

export const MOUSE_ENCODINGS = { utf8: 1005, sgr: 1006, urxvt: 1015, sgrPixels: 1016 };

/** The private modes that are off in a fresh terminal. */
const OFF_BY_DEFAULT = {
  applicationCursorKeys: 1,
  mousePresses: 9,
  reverseWraparound: 45,
  applicationKeypad: 66,
  mouseClicks: 1000,
  mouseDrags: 1002,
  mouseMotion: 1003,
  focusReports: 1004,
  ...MOUSE_ENCODINGS,
  bracketedPaste: 2004,
  synchronisedOutput: 2026,
  colourSchemeReports: 2031,
};

/** Undoes whatever modes a program has set, without clearing the screen or moving the cursor. */
export const RESET_MODES = [
  '\x18', // Abandon a sequence that was cut short.
  POP_KEYBOARD_PROTOCOL, // Each of the two screens has a stack of its own.
  '\x1b7\x1b[r\x1b8', // Scroll region. Saving the cursor also makes the next line harmless on the main screen.
  '\x1b[?1049l',
  POP_KEYBOARD_PROTOCOL,
  '\x1b[>4;0m', // modifyOtherKeys
  ...Object.values(OFF_BY_DEFAULT).map((mode) => `\x1b[?${mode}l`),
  '\x1b[?7h\x1b[?25h\x1b[0 q', // Wrapping, and the cursor
  '\x1b[4l\x1b>\x1b(B\x0f\x1b[0m', // Insert mode, keypad, character set, colours
].join('');
