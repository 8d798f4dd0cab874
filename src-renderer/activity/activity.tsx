import { useMemo, useState, type ReactElement } from 'react';
import { groupBy } from '../../src-main/contract/collections.ts';
import type { Activity as Item } from '../../src-main/contract/monitor/history.ts';
import { Empty, Notice } from '../components/notice.tsx';
import { ScanTrouble } from '../components/scan-trouble.tsx';
import { useScanned } from '../queries.ts';
import { useStore } from '../store.ts';
import { ActivityRow } from './activity-row.tsx';
import { EVERY_ROW, FILTERS, nameOfDay, narrow, useNarrowing, type Filter } from './narrowing.ts';
import './activity.css';

/** A few screens, so that the view opens at once. */
const PAGE = 200;
/** A search looks through more than the history and the recent audit trail hold together. */
const SEARCHED = 10_000;

export function Activity(): ReactElement {
  const narrowing = useNarrowing();
  const isNarrowed = narrowing.filter !== 'All' || narrowing.query.trim() !== '';
  const [shown, setShown] = useState(PAGE);
  const snoozed = useStore(({ snapshot }) => snapshot.snoozed);
  // One more than is shown tells whether there are older ones.
  const { value, error } = useScanned('activity', isNarrowed ? SEARCHED : shown + 1, { revision: snoozed });
  const matches = useMemo(() => narrow(value ?? [], narrowing), [value, narrowing]);
  return (
    <>
      <header>
        <h1>Activity</h1>
        <input
          type="search"
          aria-label="Search activity"
          placeholder="Search"
          value={narrowing.query}
          onChange={(event) => useNarrowing.setState({ query: event.target.value })}
        />
      </header>
      <FilterTabs />
      <ScanTrouble />
      {error && <Notice trouble>Honk cannot read its history: {error} It keeps trying.</Notice>}
      {!value && !error && <Empty title="Reading the history…" />}
      {value?.length === 0 && (
        <Empty title="Nothing has happened yet">
          Alerts appear here, and so does all that you or Honk end, free, pause or snooze.
        </Empty>
      )}
      {value && value.length > 0 && matches.length === 0 && (
        <Empty title="Nothing matches">
          <button className="link" onClick={() => useNarrowing.setState(EVERY_ROW)}>
            Show everything
          </button>
        </Empty>
      )}
      <Days items={matches.slice(0, shown)} />
      {matches.length > shown && (
        <button className="activity-older" onClick={() => setShown(shown + PAGE)}>
          Show older
        </button>
      )}
    </>
  );
}

function FilterTabs(): ReactElement {
  const current = useNarrowing((state) => state.filter);
  return (
    <div className="tabs" role="group" aria-label="Show">
      {(Object.keys(FILTERS) as Filter[]).map((filter) => (
        <button
          key={filter}
          aria-pressed={filter === current}
          onClick={() => useNarrowing.setState({ filter })}
        >
          {filter}
        </button>
      ))}
    </div>
  );
}

function Days({ items }: { items: Item[] }): ReactElement[] {
  return [...groupBy(items, ({ time }) => nameOfDay(time))].map(([day, ofDay]) => (
    <section key={day} className="activity-day" aria-label={day}>
      <h2>{day}</h2>
      <ul className="panel rows">
        {ofDay.map((item, index) => (
          <ActivityRow key={index} item={item} />
        ))}
      </ul>
    </section>
  ));
}
