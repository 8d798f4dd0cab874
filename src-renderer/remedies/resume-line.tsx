import type { ReactElement } from 'react';
import type { Resume } from '../../src-main/contract/remedies/details.ts';
import { RESUME_LEAD } from '../../src-main/contract/remedies/wording.ts';
import { WholeWords } from '../components/whole-words.tsx';
import { useCopy } from '../queries.ts';

export function ResumeLine({ resume: { line } }: { resume: Resume }): ReactElement {
  const copy = useCopy();
  return (
    <section className="resume" aria-label="How to resume">
      <p>{RESUME_LEAD}</p>
      <div className="inset offer">
        <code className="grow">
          <WholeWords text={line} />
        </code>
        <button onClick={() => copy.run(line)}>{copy.isDone ? 'Copied' : 'Copy'}</button>
      </div>
      {copy.error && <p className="trouble">{copy.error}</p>}
    </section>
  );
}
