import type { Terminal } from '@xterm/headless';

/** A program's call for a person, or its word on its turn. A bell may also be a mere beep at a wrong key. */
export type Alert = 'bell' | 'notification' | 'working' | 'finished';

/** ConEmu numbers its commands from 1 to 12. Progress is 4, and the working folder 9. */
const CONEMU_COMMAND = /^(?:[1-9]|1[0-2])(?:;|$)/;
/** kitty's queries, its request to close one, and a part after which more is to come. */
const KITTY_SHOWS_NOTHING = /^(?:[^;]*:)?(?:p=(?:\?|alive|close)|d=0)(?:[:;]|$)/;

/** By OSC number, whether a payload asks for a notification: iTerm2's form, kitty's and rxvt's. */
const NOTIFIES: Record<number, (payload: string) => boolean> = {
  9: (payload) => payload !== '' && !CONEMU_COMMAND.test(payload),
  99: (payload) => payload.includes(';') && !KITTY_SHOWS_NOTHING.test(payload),
  777: (payload) => payload.startsWith('notify;'),
};

/** Gemini CLI can be given no hooks for one launch, and never rings, but its window title gives its state. */
const TITLES = { asking: /^✋ +Action Required/, working: /^[✦⏲] /, ready: /^◇ +Ready/ };
/** Codex and Claude Code each put a spinner first in theirs. */
const SPINNER = /^[⠁-⣿◐-◓] /;

export function onAlert(terminal: Terminal, listener: (alert: Alert) => void): void {
  terminal.onBell(() => listener('bell'));
  onTitleAlert(terminal, listener);
  for (const [number, notifies] of Object.entries(NOTIFIES)) {
    terminal.parser.registerOscHandler(Number(number), (payload) => {
      if (notifies(payload)) listener('notification');
      return true;
    });
  }
}

function onTitleAlert(terminal: Terminal, listener: (alert: Alert) => void): void {
  let earlier = '';
  terminal.onTitleChange((title) => {
    if (TITLES.asking.test(title) && !TITLES.asking.test(earlier)) listener('notification');
    if (TITLES.ready.test(title) && TITLES.working.test(earlier)) listener('finished');
    if (isAtWork(title) && !isAtWork(earlier)) listener('working');
    earlier = title;
  });
}

function isAtWork(title: string): boolean {
  return TITLES.working.test(title) || SPINNER.test(title);
}
