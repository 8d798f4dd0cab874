import { useMemo, type ReactElement } from 'react';
import { isSameProcess } from '../../src-main/contract/processes/process.ts';
import type { Usage } from '../../src-main/contract/terminals/usage.ts';
import { Empty } from '../components/notice.tsx';
import { WithUsage } from '../components/with-scan.tsx';
import { useStore } from '../store.ts';
import { useBrowsing } from './columns.ts';
import { ProcessDetails } from './process-details.tsx';
import { ProcessTable } from './process-table.tsx';
import './terminals.css';

export function Terminals(): ReactElement {
  return <WithUsage>{(usage) => <ProcessBrowser usage={usage} />}</WithUsage>;
}

function ProcessBrowser({ usage }: { usage: Usage }): ReactElement {
  const query = useBrowsing((state) => state.query);
  const selected = useStore((state) => state.selected);
  const matches = useMemo(() => {
    const wanted = query.trim().toLowerCase();
    return usage.processes.filter(({ pid, name, place, command, tasks }) =>
      `${pid} ${name} ${place} ${tasks.join(' ')} ${command}`.toLowerCase().includes(wanted),
    );
  }, [usage, query]);
  const suspects = useMemo(() => new Set(usage.suspected_leaks.map(({ pid }) => pid)), [usage]);
  const details = usage.processes.find((each) => isSameProcess(each, selected));

  return (
    <>
      <header>
        <h1>Terminals</h1>
        <input
          type="search"
          aria-label="Search processes"
          placeholder="Search name, place, command or PID"
          value={query}
          onChange={(event) => useBrowsing.setState({ query: event.target.value })}
        />
      </header>
      <div className="split">
        {matches.length > 0 ? (
          <ProcessTable processes={matches} suspects={suspects} />
        ) : (
          <div className="panel grow">
            {query ? (
              <Empty title="No process matches">Clear the search to see all of them.</Empty>
            ) : (
              <Empty title="No process has a terminal">Open one and it appears here.</Empty>
            )}
          </div>
        )}
        {details && <ProcessDetails subject={details} findings={usage.suspected_leaks} />}
      </div>
    </>
  );
}
