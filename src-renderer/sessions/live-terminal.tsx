import { FitAddon } from '@xterm/addon-fit';
import { Unicode11Addon } from '@xterm/addon-unicode11';
import { Terminal } from '@xterm/xterm';
import '@xterm/xterm/css/xterm.css';
import { useEffect, useRef, useState, type ReactElement } from 'react';
import { type AttachParams } from '../../src-main/contract/sessions/requests.ts';
import { describeParting } from '../../src-main/contract/sessions/terminal.ts';
import { errorMessage } from '../../src-main/contract/text/display-text.ts';
import { request, subscribe } from '../bridge.ts';
import { Notice } from '../components/notice.tsx';

/** The most that the session host keeps, so that a whole repaint fits. */
const SCROLLBACK_LINES = 15_000;

let lastLink = 0;

export default function LiveTerminal({ root, id }: { root: string; id: number }): ReactElement {
  const element = useRef<HTMLDivElement>(null);
  const [trouble, setTrouble] = useState<string | null>(null);
  const [takeovers, setTakeovers] = useState(0);
  useEffect(
    () =>
      connect(
        element.current as HTMLElement,
        { project_root: root, task: { id }, force: takeovers > 0 },
        setTrouble,
      ),
    [root, id, takeovers],
  );
  const takeOver = (): void => {
    setTrouble(null);
    setTakeovers(takeovers + 1);
  };
  return (
    <>
      {trouble && (
        <Notice>
          Not attached: {trouble}. <button onClick={takeOver}>Take over</button>
        </Notice>
      )}
      <div className="terminal-frame">
        <div ref={element} />
      </div>
      <p className="muted">
        Ctrl+Shift+Tab leaves the terminal. The agent keeps running when you do, or when Honk quits.
      </p>
    </>
  );
}

/** Returns the function that detaches. */
function connect(
  element: HTMLElement,
  params: Omit<AttachParams, 'rows' | 'cols'>,
  onTrouble: (text: string) => void,
): () => void {
  lastLink++;
  const link = lastLink;
  const terminal = new Terminal({
    fontFamily: getComputedStyle(element).getPropertyValue('--mono'),
    fontSize: 12,
    scrollback: SCROLLBACK_LINES,
    allowProposedApi: true,
    theme: { background: '#16161a' },
  });
  const fit = new FitAddon();
  terminal.loadAddon(fit);
  terminal.loadAddon(new Unicode11Addon());
  terminal.unicode.activeVersion = '11';
  terminal.open(element);
  fit.fit();
  terminal.attachCustomKeyEventHandler(({ key, ctrlKey, shiftKey }) => {
    if (key !== 'Tab' || !ctrlKey || !shiftKey) return true;
    document.querySelector<HTMLElement>('.tasks [aria-current]')?.focus();
    return false;
  });

  const unsubscribe = subscribe('terminal', (message) => {
    if (message.link !== link) return;
    if ('parting' in message) {
      onTrouble(describeParting(message.parting).replace('detached: ', ''));
    } else {
      terminal.write(
        message.bytes,
        () => void request('terminalDrawn', { link, count: message.bytes.length }),
      );
    }
  });
  const attached = request('attach', { ...params, rows: terminal.rows, cols: terminal.cols, link }).then(
    () => terminal.focus(),
    (error: unknown) => onTrouble(errorMessage(error)),
  );
  const send = (bytes: Uint8Array<ArrayBuffer>): void =>
    void attached.then(() => request('terminalInput', { link, bytes }));
  terminal.onData((text) => send(new TextEncoder().encode(text)));
  terminal.onBinary((text) => send(Uint8Array.from(text, (character) => character.charCodeAt(0))));
  terminal.onResize((size) => void attached.then(() => request('terminalResize', { link, ...size })));
  const observer = new ResizeObserver(() => fit.fit());
  observer.observe(element);

  return () => {
    observer.disconnect();
    unsubscribe();
    void request('detach');
    terminal.dispose();
  };
}
