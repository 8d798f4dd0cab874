import { Unicode11Addon } from '@xterm/addon-unicode11';
import { Terminal, type ITerminalInitOnlyOptions, type ITerminalOptions } from '@xterm/xterm';
import '@xterm/xterm/css/xterm.css';
import { request } from '../../bridge.ts';

/** The most that the session host keeps, so that a whole repaint fits. */
const SCROLLBACK_LINES = 15_000;

/** What Alt+Enter sends, which agents take for a new line. Shift+Enter would otherwise submit, as Enter does. */
const NEW_LINE = '\x1b\r';

export const READ_ONLY: ITerminalOptions = { disableStdin: true, cursorInactiveStyle: 'none' };

export function openTerminal(
  element: HTMLElement,
  options?: ITerminalOptions & ITerminalInitOnlyOptions,
): Terminal {
  const terminal = new Terminal({
    fontFamily: getComputedStyle(element).getPropertyValue('--mono'),
    fontSize: 12,
    scrollback: SCROLLBACK_LINES,
    allowProposedApi: true,
    theme: { background: '#16161a' },
    ...options,
  });
  terminal.loadAddon(new Unicode11Addon());
  terminal.unicode.activeVersion = '11';
  terminal.open(element);
  terminal.attachCustomKeyEventHandler((event) => !takeShortcut(terminal, event));
  return terminal;
}

/** For a terminal that is larger than its frame. */
export function scrollToCursor(terminal: Terminal, frame: HTMLElement): void {
  const row = frame.querySelector('.xterm-rows')?.children[terminal.buffer.active.cursorY];
  row?.scrollIntoView({ block: 'nearest' });
}

/** True when the key is the dashboard's, and so not for xterm. */
function takeShortcut(terminal: Terminal, event: KeyboardEvent): boolean {
  const key = event.key.toLowerCase();
  const withShift = event.ctrlKey ? ['tab', 'c'] : ['enter'];
  const isShortcut = event.shiftKey ? withShift.includes(key) : event.ctrlKey && key === 'tab';
  if (event.isComposing || !isShortcut) return false;
  if (event.type !== 'keydown') return true;
  event.preventDefault();
  const outside = event.shiftKey ? '.tasks [aria-current]' : '.reply textarea';
  if (key === 'enter') terminal.input(NEW_LINE);
  else if (key === 'tab') document.querySelector<HTMLElement>(outside)?.focus();
  else if (terminal.hasSelection()) void request('copy', terminal.getSelection());
  return true;
}
