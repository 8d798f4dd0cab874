import { Unicode11Addon } from '@xterm/addon-unicode11';
import { Terminal, type ITerminalInitOnlyOptions, type ITerminalOptions } from '@xterm/xterm';
import '@xterm/xterm/css/xterm.css';
import { request } from '../../bridge.ts';

/** The most that the session host keeps, so that a whole repaint fits. */
const SCROLLBACK_LINES = 15_000;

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

/** True when the key is the dashboard's, and so not for the agent. */
function takeShortcut(terminal: Terminal, event: KeyboardEvent): boolean {
  const key = event.key.toLowerCase();
  const isShortcut = event.ctrlKey && event.shiftKey && (key === 'tab' || key === 'c');
  if (!isShortcut) return false;
  if (event.type !== 'keydown') return true;
  event.preventDefault();
  if (key === 'tab') document.querySelector<HTMLElement>('.tasks [aria-current]')?.focus();
  else if (terminal.hasSelection()) void request('copy', terminal.getSelection());
  return true;
}
