import { FitAddon } from '@xterm/addon-fit';
import type { AttachRefusal } from '../../../src-main/contract/app/ipc.ts';
import type { AttachParams, TaskAddress } from '../../../src-main/contract/tasks/requests.ts';
import type { Parting } from '../../../src-main/contract/tasks/terminal.ts';
import { errorMessage } from '../../../src-main/contract/text/display-text.ts';
import { request, subscribe } from '../../bridge.ts';
import { openTerminal, READ_ONLY, scrollToCursor } from './open-terminal.ts';

const PARTINGS: Record<Exclude<Parting['reason'], 'exited' | 'hung_up'>, string> = {
  taken_over: 'Another window has taken this terminal over.',
  stalled: 'This window fell too far behind the output, and was disconnected.',
  flooded: 'The program is not reading its input, so this window was disconnected.',
  host_lost: 'Honk’s background process for tasks has ended.',
};

export type Manner = Pick<AttachParams, 'force' | 'watch' | 'shell'>;

export interface Listener {
  onDetached(why: AttachRefusal): void;
  /** The agent has exited, or is being stopped. */
  onClosed(): void;
}

let lastLink = 0;

/** Shows a task's terminal in the element. Returns the function that detaches. */
export function connect(
  element: HTMLElement,
  params: TaskAddress & Manner,
  { onDetached, onClosed }: Listener,
): () => void {
  lastLink++;
  const link = lastLink;
  let isWanted = true;
  const terminal = openTerminal(element, params.watch ? READ_ONLY : undefined);
  const fit = new FitAddon();
  terminal.loadAddon(fit);
  fit.fit();
  // A watcher has the size that the host tells it, since fitting would cut off a full-screen program's edges.
  const observer = new ResizeObserver(() => fit.fit());
  if (params.watch) terminal.onCursorMove(() => scrollToCursor(terminal, element));
  else observer.observe(element);

  const unsubscribe = subscribe('terminal', (message) => {
    if (message.link !== link) return;
    if ('parting' in message) {
      const { reason } = message.parting;
      if (reason === 'exited' || reason === 'hung_up') onClosed();
      else onDetached({ message: PARTINGS[reason], isTaken: reason === 'taken_over' });
    } else if ('size' in message) {
      // After what has come for the old size, which xterm may not have drawn yet.
      terminal.write('', () => terminal.resize(message.size.cols, message.size.rows));
    } else {
      terminal.write(
        message.bytes,
        () => void request('terminalDrawn', { link, count: message.bytes.length }),
      );
    }
  });
  const attached = request('attach', { ...params, rows: terminal.rows, cols: terminal.cols, link })
    .catch((error: unknown) => ({ message: errorMessage(error), isTaken: false }))
    .then((refusal) => {
      if (!isWanted) return;
      if (refusal) onDetached(refusal);
      else if (!params.watch && !isBusyElsewhere()) terminal.focus();
    });
  const send = (bytes: Uint8Array<ArrayBuffer>): void =>
    void attached.then(() => request('terminalInput', { link, bytes }));
  terminal.onData((text) => send(new TextEncoder().encode(text)));
  terminal.onBinary((text) => send(Uint8Array.from(text, (character) => character.charCodeAt(0))));
  terminal.onResize((size) => void attached.then(() => request('terminalResize', { link, ...size })));

  return () => {
    isWanted = false;
    observer.disconnect();
    unsubscribe();
    void request('detach');
    terminal.dispose();
  };
}

/** A terminal can come back by itself, and must not then take the keys that are meant for a reply or a menu. */
function isBusyElsewhere(): boolean {
  return (
    document.activeElement?.matches('input, textarea:not(.xterm-helper-textarea), :popover-open *') ?? false
  );
}
