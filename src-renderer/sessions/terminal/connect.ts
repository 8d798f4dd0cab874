import { FitAddon } from '@xterm/addon-fit';
import type { AttachRefusal } from '../../../src-main/contract/app/ipc.ts';
import type { TaskAddress } from '../../../src-main/contract/tasks/requests.ts';
import type { Parting } from '../../../src-main/contract/tasks/terminal.ts';
import { errorMessage } from '../../../src-main/contract/text/display-text.ts';
import { request, subscribe } from '../../bridge.ts';
import { openTerminal } from './open-terminal.ts';

const PARTINGS: Record<Exclude<Parting['reason'], 'exited' | 'hung_up'>, string> = {
  taken_over: 'Another client has taken this terminal over.',
  stalled: 'This window fell too far behind the agent’s output, and was detached.',
  flooded: 'The agent is not reading its input, so this window was detached.',
  host_lost: 'The session host has gone.',
};

interface Listener {
  onDetached(why: AttachRefusal): void;
  /** The agent has exited, or is being stopped. */
  onClosed(): void;
}

let lastLink = 0;

/** Shows a task's terminal in the element. Returns the function that detaches. */
export function connect(
  element: HTMLElement,
  params: TaskAddress & { force: boolean },
  { onDetached, onClosed }: Listener,
): () => void {
  lastLink++;
  const link = lastLink;
  let isWanted = true;
  const terminal = openTerminal(element);
  const fit = new FitAddon();
  terminal.loadAddon(fit);
  fit.fit();

  const unsubscribe = subscribe('terminal', (message) => {
    if (message.link !== link) return;
    if ('parting' in message) {
      const { reason } = message.parting;
      if (reason === 'exited' || reason === 'hung_up') onClosed();
      else onDetached({ message: PARTINGS[reason], isTaken: reason === 'taken_over' });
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
      else terminal.focus();
    });
  const send = (bytes: Uint8Array<ArrayBuffer>): void =>
    void attached.then(() => request('terminalInput', { link, bytes }));
  terminal.onData((text) => send(new TextEncoder().encode(text)));
  terminal.onBinary((text) => send(Uint8Array.from(text, (character) => character.charCodeAt(0))));
  terminal.onResize((size) => void attached.then(() => request('terminalResize', { link, ...size })));
  const observer = new ResizeObserver(() => fit.fit());
  observer.observe(element);

  return () => {
    isWanted = false;
    observer.disconnect();
    unsubscribe();
    void request('detach');
    terminal.dispose();
  };
}
