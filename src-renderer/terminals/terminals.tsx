import { useMemo, type ReactElement } from 'react';
import { isSameProcess } from '../../src-main/contract/processes/process.ts';
import { describeReserve, explainTerminals } from '../../src-main/contract/terminals/pool.ts';
import type { Usage } from '../../src-main/contract/terminals/usage.ts';
import { capitalised } from '../../src-main/contract/text/display-text.ts';
import { Empty } from '../components/notice.tsx';
import { WithUsage } from '../components/with-scan.tsx';
import { useStore } from '../store.ts';
import { useBrowsing } from './columns.ts';
import { ProcessDetails } from './process-details.tsx';
import { ProcessTable } from './process-table.tsx';
import { searchProcesses } from './process-words.ts';
import { ProgramTotals } from './program-totals.tsx';
import { UsageChart } from './usage-chart.tsx';
import './terminals.css';

export function Terminals(): ReactElement {
  return <WithUsage>{(usage) => <Browser usage={usage} />}</WithUsage>;
}

function Browser({ usage }: { usage: Usage }): ReactElement {
  const selected = useStore((state) => state.selected);
  const details = usage.processes.find((each) => isSameProcess(each, selected));
  const reserve = describeReserve(usage);

  return (
    <div className="split terminals">
      <div className="column">
        <div>
          <h1>Terminals</h1>
          <p className="muted small explanation">
            {explainTerminals(usage.pool)} {reserve && `${capitalised(reserve)}.`}{' '}
            {usage.pool_limit === 'mount' &&
              'Honk cannot raise this limit, since it is fixed here, as in a container (by the max= option of /dev/pts).'}
          </p>
        </div>
        <UsageChart usage={usage} />
        <Toolbar />
        <Holders usage={usage} />
      </div>
      {details && <ProcessDetails subject={details} usage={usage} />}
    </div>
  );
}

function Toolbar(): ReactElement {
  const { query, isByProgram } = useBrowsing();
  return (
    <header>
      <div className="tabs small" role="group" aria-label="Who holds them">
        <button aria-pressed={!isByProgram} onClick={() => useBrowsing.setState({ isByProgram: false })}>
          By process
        </button>
        <button aria-pressed={isByProgram} onClick={() => useBrowsing.setState({ isByProgram: true })}>
          By program
        </button>
      </div>
      <input
        type="search"
        aria-label="Search processes"
        placeholder="Search name, folder, PID…"
        value={query}
        onChange={(event) => useBrowsing.setState({ query: event.target.value })}
      />
    </header>
  );
}

function Holders({ usage }: { usage: Usage }): ReactElement {
  const { query, isByProgram } = useBrowsing();
  const matches = useMemo(() => searchProcesses(usage, query), [usage, query]);
  const suspects = useMemo(() => new Set(usage.suspected_leaks.map(({ pid }) => pid)), [usage]);

  if (matches.length === 0) {
    return (
      <div className="panel grow">
        {query ? (
          <Empty title="No process matches">Clear the search to see all of them.</Empty>
        ) : (
          <Empty title="No process has a terminal">Open one and it appears here.</Empty>
        )}
      </div>
    );
  }
  if (!isByProgram) return <ProcessTable processes={matches} suspects={suspects} />;
  const names = new Set(matches.map(({ name }) => name));
  return <ProgramTotals programs={usage.programs.filter(({ name }) => names.has(name))} />;
}
