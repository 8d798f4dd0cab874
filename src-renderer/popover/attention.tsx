import type { ReactElement, ReactNode } from 'react';
import type { Glance, GlanceFinding, PopoverRequest } from '../../src-main/contract/app/popover.ts';
import { plural } from '../../src-main/contract/text/quantities.ts';

type Open = (place: PopoverRequest<'openDashboard'>) => void;

/** The findings, hung apps and tasks. Each button leads to the dashboard, and does nothing by itself. */
export function Attention({ glance, open }: { glance: Glance; open: Open }): ReactElement {
  const { findings, remark, hung, tasks, taskCount } = glance;
  const unlistedTasks = taskCount - tasks.length;
  return (
    <>
      <Section title="Suspected leaks" remark={remark}>
        {findings.map((finding) => (
          <FindingRow key={finding.key} finding={finding} open={open} />
        ))}
      </Section>
      <Section title="Hung apps">
        {hung.map(({ key, title }) => (
          <LinkRow key={key} title={title} onClick={() => open({ view: 'hung' })} />
        ))}
      </Section>
      <Section title="Tasks" remark={unlistedTasks > 0 ? plural(unlistedTasks, 'more task') : null}>
        {tasks.map(({ key, title, task }) => (
          <LinkRow key={key} title={title} onClick={() => open({ view: 'sessions', task })} />
        ))}
      </Section>
    </>
  );
}

interface SectionProps {
  title: string;
  remark?: string | null;
  children: ReactElement[];
}

function Section({ title, remark, children }: SectionProps): ReactNode {
  const hasRows = children.length > 0;
  if (!hasRows && !remark) return null;
  return (
    <section aria-label={title}>
      {hasRows && <h2>{title}</h2>}
      {hasRows && <ul>{children}</ul>}
      {remark && <p className="muted">{remark}</p>}
    </section>
  );
}

function FindingRow({ finding, open }: { finding: GlanceFinding; open: Open }): ReactElement {
  const { key, title, place, button } = finding;
  const label = button?.label ?? 'Details';
  const tone = button?.isGrave ? 'trouble' : 'primary';
  return (
    <li className="finding">
      <div className="grow">
        <p className="clamped">{title}</p>
        <p className="muted place" title={place}>
          {place}
        </p>
      </div>
      <button
        className={button ? tone : undefined}
        aria-description={`${title}, ${place}`}
        onClick={() => open({ view: 'overview', finding: key })}
      >
        {label}
      </button>
    </li>
  );
}

function LinkRow({ title, onClick }: { title: string; onClick(): void }): ReactElement {
  return (
    <li>
      <button className="row" onClick={onClick}>
        <span className="grow clamped">{title}</span>
        <span className="muted" aria-hidden>
          ›
        </span>
      </button>
    </li>
  );
}
