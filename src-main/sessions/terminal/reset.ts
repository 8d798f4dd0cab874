const POP_KEYBOARD_PROTOCOL = '\x1b[<99u';

/** Undoes whatever modes a program has set, without clearing the screen or moving the cursor. */
export const RESET_MODES = [
  '\x18', // Abandon a sequence that was cut short.
  POP_KEYBOARD_PROTOCOL, // Each of the two screens has a stack of its own.
  '\x1b7\x1b[r\x1b8', // Scroll region. Saving the cursor also makes the next line harmless on the main screen.
  '\x1b[?1049l',
  POP_KEYBOARD_PROTOCOL,
  '\x1b[>4;0m', // modifyOtherKeys
  ...[1, 9, 45, 66, 1000, 1002, 1003, 1004, 1005, 1006, 1015, 1016, 2004, 2026, 2031].map(
    (mode) => `\x1b[?${mode}l`,
  ),
  '\x1b[?7h\x1b[?25h\x1b[0 q', // Wrapping, and the cursor
  '\x1b[4l\x1b>\x1b(B\x0f\x1b[0m', // Insert mode, keypad, character set, colours
].join('');
