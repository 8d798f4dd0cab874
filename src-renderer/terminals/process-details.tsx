import { Fragment, type ReactElement } from 'react';
import { processKey } from '../../src-main/contract/processes/process.ts';
import { choicesForProcess, type Choice } from '../../src-main/contract/remedies/choices.ts';
import { withKeptApart } from '../../src-main/contract/terminals/states.ts';
import type { ProcessReport, ScoreParts, Usage } from '../../src-main/contract/terminals/usage.ts';
import { Paragraphs } from '../components/notice.tsx';
import { RemedyButtons } from '../remedies/remedy-buttons.tsx';
import { useClosePlan } from '../remedies/use-close-plan.ts';
import { select } from '../store.ts';
import { ProcessTrend } from './process-trend.tsx';
import { factsOf, findingOf, verdictsOn } from './process-words.ts';
import { StateLegend } from './state-legend.tsx';

/** Two lines of the panel. */
const MAX_PATHS = 6;

const SCORE_LABELS: Record<keyof ScoreParts, string> = {
  ptys: '10 for each terminal',
  agent: '50 for an agent',
  parentless: '30 if its parent is gone',
  age: '2 for each hour of age',
  cpu: '0.1 for each % of CPU',
  memory: '0.001 for each MB',
};

export function ProcessDetails({ subject, usage }: { subject: ProcessReport; usage: Usage }): ReactElement {
  const finding = findingOf(subject, usage);
  const isLeaker = subject.leaked_count > 0 || (finding !== undefined && finding.kind !== 'orphan');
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
          choices={useChoices(subject, usage)}
          name={subject.name}
          leaker={isLeaker && subject.pty_count > 0 ? subject : undefined}
        />
      </div>
      {finding && <p className="trouble">It {finding.reason}.</p>}
      <Paragraphs texts={verdictsOn(subject, usage)} />
      <dl>
        <dt>Now, and over the last hour</dt>
        <dd>
          <ProcessTrend key={processKey(subject)} subject={subject} />
        </dd>
        <dt>Terminals</dt>
        <dd>
          <StateLegend counts={withKeptApart(subject.states, subject.kept_count)} />
          <p className="code muted">
            {subject.ptys.slice(0, MAX_PATHS).join(' ')} {morePaths > 0 && `and ${morePaths} more`}
          </p>
        </dd>
        {factsOf(subject, usage).map(({ label, text, isCode }) => (
          <Fragment key={label}>
            <dt>{label}</dt>
            <dd className={isCode ? 'code' : undefined}>{text}</dd>
          </Fragment>
        ))}
        <dt>Score {subject.score.toFixed(2)}, which only decides which leak is listed first</dt>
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

/** Closing tmux sessions is greyed out, with the reason, where the plan would close none. */
function useChoices(subject: ProcessReport, usage: Usage): Choice[] {
  const { value: plan } = useClosePlan(subject);
  const obstacle = plan?.skipped.find(({ pid }) => pid === subject.pid)?.reason ?? null;
  const choices = choicesForProcess(usage, subject);
  return choices.map((choice) => (choice.request.remedy === 'close' ? { ...choice, obstacle } : choice));
}
