import type { ReactElement, ReactNode } from 'react';
import type { GlanceFinding, GlanceSection, PopoverRequest } from '../../src-main/contract/app/popover.ts';

interface Props {
  section: GlanceSection;
  open(place: PopoverRequest<'openDashboard'>): void;
}

/** One feature's findings. Each button leads to the dashboard, and does nothing by itself. */
export function Attention({ section: { title, view, findings, remark }, open }: Props): ReactNode {
  const hasRows = findings.length > 0;
  if (!hasRows && !remark) return null;
  const rows = findings.map((finding) => {
    const Row = finding.place || finding.button ? FindingRow : LinkRow;
    return <Row key={finding.key} finding={finding} onClick={() => open({ view, finding: finding.key })} />;
  });
  return (
    <section aria-label={title}>
      {hasRows && <h2>{title}</h2>}
      {hasRows && <ul>{rows}</ul>}
      {remark && <p className="muted">{remark}</p>}
    </section>
  );
}

interface RowProps {
  finding: GlanceFinding;
  onClick(): void;
}

function FindingRow({ finding: { title, place = '', button }, onClick }: RowProps): ReactElement {
  const label = button?.label ?? 'Details';
  const tone = button?.isGrave ? 'trouble' : 'primary';
  return (
    <li className="finding">
      <div className="grow">
        <p className="clamped">{title}</p>
        <p className="muted small cut place" title={place}>
          {place}
        </p>
      </div>
      <button className={button ? tone : undefined} aria-description={`${title}, ${place}`} onClick={onClick}>
        {label}
      </button>
    </li>
  );
}

function LinkRow({ finding: { title }, onClick }: RowProps): ReactElement {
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
