import type { ReactElement } from 'react';
import { escapeControls } from '../../src-main/contract/text/display-text.ts';
import { Notice } from '../components/notice.tsx';

interface Props {
  sentences: string[];
  trouble?: boolean;
  onDismiss(): void;
}

export function Dismissible({ sentences, trouble, onDismiss }: Props): ReactElement | null {
  if (sentences.length === 0) return null;
  return (
    <Notice trouble={trouble}>
      <span className="offer">
        <span className="grow lines">{sentences.map(escapeControls).join('\n')}</span>
        <button onClick={onDismiss}>Dismiss</button>
      </span>
    </Notice>
  );
}
