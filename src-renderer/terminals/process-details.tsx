import { Fragment, type ReactElement } from 'react';
import { processKey } from '../../src-main/contract/processes/process.ts';
import { choicesForProcess } from '../../src-main/contract/remedies/choices.ts';
import { describeOffers } from '../../src-main/contract/remedies/wording.ts';
import { groupSize } from '../../src-main/contract/terminals/finding-groups.ts';
import { withKeptApart } from '../../src-main/contract/terminals/pool.ts';
import type { FindingReport, ProcessReport, ScoreParts } from '../../src-main/contract/terminals/usage.ts';
import { describeUsual, describeVerdict } from '../../src-main/contract/terminals/wording.ts';
import { describeDateTime } from '../../src-main/contract/text/quantities.ts';
import { Paragraphs } from '../components/notice.tsx';
import { StateLegend } from '../components/states.tsx';
import { RaiseLimitButton } from '../limit/raise-limit-button.tsx';
import { RemedyButtons } from '../remedies/remedy-buttons.tsx';
import { select, useStore } from '../store.ts';
import { ProcessTrend } from './process-trend.tsx';

/** Two lines of the panel. */
const MAX_PATHS = 6;
const SCORE_LABELS: Record<keyof ScoreParts, string> = {
  ptys: '10 for each PTY',
  agent: '50 for an agent',
  parentless: '30 if its parent is gone',
  age: '2 for each hour of age',
  cpu: '0.1 for each % of CPU',
  memory: '0.001 for each MB',
};

interface Props {
  subject: ProcessReport;
  findings: FindingReport[];
}

export function ProcessDetails({ subject, findings }: Props): ReactElement {
  const finding = findings.find(({ pid }) => pid === subject.pid);
  const isLeaker = subject.leaked_count > 0 || (finding !== undefined && finding.kind !== 'orphan');
  const program = useStore((state) =>
    state.snapshot.usage?.programs.find(({ name }) => name === subject.name),
  );
  const morePaths = subject.ptys.length - MAX_PATHS;
  return (
    <aside className="panel details" aria-label="Details">
      <header>
        <h2>
          {subject.name} <span className="muted">PID {subject.pid}</span>
        </h2>
        <button aria-label="Close details" onClick={() => select(null)}>
          ✕
        </button>
      </header>
      <div className="actions">
        <RemedyButtons
          choices={choicesForProcess({ suspected_leaks: findings }, subject)}
          name={subject.name}
          leaker={isLeaker && subject.pty_count > 0 ? subject : undefined}
        />
      </div>
      {finding && <p className="trouble">It {finding.reason}.</p>}
      <Paragraphs texts={describeOffers(finding?.remedies ?? [])} />
      {(finding || subject.action === 'never') && (
        <p>{describeVerdict(finding ?? subject, groupSize(findings, finding))}</p>
      )}
      <dl>
        <dt>Now, and over the last hour</dt>
        <dd>
          <ProcessTrend key={processKey(subject)} subject={subject} />
        </dd>
        {program && (
          <>
            <dt>Usual use</dt>
            <dd>{describeUsual(program)}</dd>
          </>
        )}
        <dt>Where</dt>
        <dd>{subject.place}</dd>
        {subject.part_of !== null && (
          <>
            <dt>Part of</dt>
            <dd>
              {subject.name} (PID {subject.part_of})
            </dd>
          </>
        )}
        <dt>Command</dt>
        <dd className="code">{subject.command}</dd>
        <dt>Folder</dt>
        <dd className="code">{subject.folder ?? 'not readable'}</dd>
        <dt>Parents</dt>
        <dd>{subject.parents.map(({ name, pid }) => `${name} (${pid})`).join(' ← ') || 'none'}</dd>
        <dt>Started</dt>
        <dd>{describeDateTime(Date.parse(subject.started_at))}</dd>
        <dt>Terminals</dt>
        <dd>
          <StateLegend counts={withKeptApart(subject.states, subject.kept_count)} />
          <p className="code muted">
            {subject.ptys.slice(0, MAX_PATHS).join(' ')} {morePaths > 0 && `and ${morePaths} more`}
          </p>
          <RaiseLimitButton />
        </dd>
        <dt>Score {subject.score.toFixed(2)}</dt>
        <dd className="score">
          {(Object.keys(SCORE_LABELS) as (keyof ScoreParts)[]).map((part) => (
            <Fragment key={part}>
              <span>{SCORE_LABELS[part]}</span>
              <span className="number">{subject.score_parts[part].toFixed(2)}</span>
            </Fragment>
          ))}
        </dd>
      </dl>
    </aside>
  );
}
