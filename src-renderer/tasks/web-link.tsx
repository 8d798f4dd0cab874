import type { MouseEvent, ReactElement } from 'react';
import { escapeControls } from '../../src-main/contract/text/display-text.ts';
import { request } from '../bridge.ts';
import { useAction } from '../queries.ts';

/** It opens in the person's browser, since the dashboard itself can reach no page. */
export function WebLink({ url, label = url }: { url: string; label?: string }): ReactElement {
  const opening = useAction(() => request('openInBrowser', url));

  function open(event: MouseEvent): void {
    event.preventDefault();
    opening.run();
  }

  return (
    <>
      <a href={url} onClick={open}>
        {escapeControls(label)}
      </a>
      {opening.error && (
        <span className="trouble" role="alert">
          {' '}
          {opening.error}
        </span>
      )}
    </>
  );
}
