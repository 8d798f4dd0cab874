import { useEffect, useMemo, type ReactElement } from 'react';
import type { Leftovers as Seen } from '../../src-main/contract/leftovers/leftovers.ts';
import { cleanAllOf } from '../../src-main/contract/leftovers/requests.ts';
import { headline, WHAT_IS_A_LEFTOVER } from '../../src-main/contract/leftovers/wording.ts';
import { alarmsIn } from '../../src-main/contract/monitor/findings.ts';
import { request } from '../bridge.ts';
import { Empty, Notice } from '../components/notice.tsx';
import { WithScan } from '../components/with-scan.tsx';
import { CleanAllButton } from '../remedies/remedy-buttons.tsx';
import { useStore } from '../store.ts';
import { useLeftoverBrowsing } from './browsing.ts';
import { LeftoverTable } from './leftover-table.tsx';
import { MemoryChart } from './memory-chart.tsx';
import { RunningAgents } from './running-agents.tsx';
import { search } from './search.ts';
import './leftovers.css';

export function Leftovers(): ReactElement {
  const seen = useStore((state) => state.snapshot.leftovers);
  useScanOnArrival();
  return <WithScan loading="Looking for what agents have left…">{seen && <Browser seen={seen} />}</WithScan>;
}

/** A person comes here just after a port was found taken, and the last scan may be from before that. */
function useScanOnArrival(): void {
  useEffect(() => {
    const scan = (): void => void request('rescan');
    scan();
    window.addEventListener('focus', scan);
    return () => window.removeEventListener('focus', scan);
  }, []);
}

function Browser({ seen }: { seen: Seen }): ReactElement {
  const query = useLeftoverBrowsing((state) => state.query);
  const { leftovers, agents, answer } = useMemo(() => search(seen, query), [seen, query]);
  const shownAbove = useStore((state) => state.snapshot.warnings);
  const warnings = seen.warnings.filter((warning) => !shownAbove.includes(warning));
  const sections = useStore((state) => state.snapshot.sections);
  const alarms = alarmsIn(sections.filter(({ view }) => view === 'leftovers'));
  const isSearching = query.trim() !== '';
  // It would also end what the search hides.
  const cleanAll = !isSearching && cleanAllOf(leftovers);
  return (
    <>
      <div>
        <h1>{headline(seen)}.</h1>
        {seen.leftovers.length > 0 && <p className="muted">{WHAT_IS_A_LEFTOVER}</p>}
      </div>
      {alarms.map((alarm) => (
        <Notice key={alarm}>{alarm}.</Notice>
      ))}
      {warnings.map((warning) => (
        <Notice key={warning}>{warning}</Notice>
      ))}
      <header>
        <input
          type="search"
          aria-label="Search leftovers"
          placeholder="Search port, name, project or agent"
          value={query}
          onChange={(event) => useLeftoverBrowsing.setState({ query: event.target.value })}
        />
        {cleanAll && <CleanAllButton {...cleanAll} of="Leftovers" />}
      </header>
      {answer && <Notice>{answer}</Notice>}
      {leftovers.length > 0 && <LeftoverTable leftovers={leftovers} />}
      {leftovers.length === 0 && !isSearching && (
        <div className="panel">
          <Empty title="No leftovers">
            A dev server, watcher or MCP server that outlives its agent appears here, with its ports.
          </Empty>
        </div>
      )}
      {leftovers.length === 0 && agents.length === 0 && isSearching && (
        <div className="panel">
          <Empty title="Nothing matches">Honk lists only what agents run, and what they have left.</Empty>
        </div>
      )}
      <RunningAgents agents={agents} />
      <MemoryChart now={seen} />
    </>
  );
}
