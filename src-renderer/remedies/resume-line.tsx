import type { ReactElement } from 'react';
import type { Resume } from '../../src-main/contract/remedies/details.ts';
import { RESUME_LEAD } from '../../src-main/contract/remedies/wording.ts';
import { request } from '../bridge.ts';
import { WholeWords } from '../components/whole-words.tsx';
import { useAction } from '../hooks.ts';

export function ResumeLine({ resume: { line } }: { resume: Resume }): ReactElement {
  const copy = useAction();
  return (
    <section className="resume" aria-label="How to resume">
      <p>{RESUME_LEAD}</p>
      <div className="offer">
        <code className="grow">
          <WholeWords text={line} />
        </code>
        <button onClick={() => copy.run(() => request('copy', line))}>{copy.done ? 'Copied' : 'Copy'}</button>
      </div>
      {copy.error && <p className="trouble">{copy.error}</p>}
    </section>
  );
}
