import type { ReactElement, ReactNode } from 'react';
import { countOf, type Section } from '../../src-main/contract/monitor/findings.ts';
import { plural } from '../../src-main/contract/text/quantities.ts';
import { CleanAllButton } from '../remedies/remedy-buttons.tsx';
import { follow, useStore } from '../store.ts';
import { FindingRow } from './finding-row.tsx';
import { worstFirst } from './lead.ts';

/** Every feature's findings, a panel each, worst first. */
export function Findings(): ReactNode {
  const sections = useStore((state) => state.snapshot.sections);
  return worstFirst(sections).map((section) => <SectionPanel key={section.title} {...section} />);
}

function SectionPanel({ title, view, noun, findings, mostOnOverview, cleanAll }: Section): ReactElement {
  const listed = findings.slice(0, mostOnOverview);
  const unlisted = countOf(findings) - countOf(listed);

  return (
    <section className="panel findings" aria-label={title}>
      <header>
        <h2>{title}</h2>
        {/* A lone finding has its own button, which says more. */}
        {cleanAll && findings.length > 1 && <CleanAllButton {...cleanAll} of={title} />}
      </header>
      <ul className="rows">
        {listed.map((finding) => (
          <FindingRow key={finding.key} finding={finding} />
        ))}
      </ul>
      {unlisted > 0 && (
        <button className="link" onClick={() => follow({ view })}>
          Show {plural(unlisted, `more ${noun}`)}
        </button>
      )}
    </section>
  );
}
