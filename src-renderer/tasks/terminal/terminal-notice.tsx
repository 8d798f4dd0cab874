import type { ReactElement } from 'react';
import { Notice } from '../../components/notice.tsx';

interface Props {
  sentence: string;
  action: string;
  onAct(): void;
}

/** Why the terminal takes no keys, and the way to have it do so. */
export function TerminalNotice({ sentence, action, onAct }: Props): ReactElement {
  return (
    <Notice>
      <span className="offer">
        <span className="grow">{sentence}</span>
        <button onClick={onAct}>{action}</button>
      </span>
    </Notice>
  );
}
