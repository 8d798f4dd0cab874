import type { ReactElement } from 'react';
import { escapeControls } from '../../src-main/contract/text/display-text.ts';
import { Notice } from '../components/notice.tsx';
import { WebLink } from './web-link.tsx';

/** A sentence, or the address of a page. */
export type Note = string | { url: string };

interface Props {
  sentences: Note[];
  trouble?: boolean;
  onDismiss(): void;
}

export function Dismissible({ sentences, trouble, onDismiss }: Props): ReactElement | null {
  if (sentences.length === 0) return null;
  return (
    <Notice trouble={trouble}>
      <span className="offer">
        <span className="grow lines">
          {sentences.map((note, index) => (
            <span key={index}>
              {index > 0 && '\n'}
              {typeof note === 'string' ? escapeControls(note) : <WebLink url={note.url} />}
            </span>
          ))}
        </span>
        <button onClick={onDismiss}>Dismiss</button>
      </span>
    </Notice>
  );
}
