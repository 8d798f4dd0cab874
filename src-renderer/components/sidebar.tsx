import type { ReactElement } from 'react';
import icon from '../../assets/icon.png';
import { worrying } from '../../src-main/contract/hung/hung.ts';
import { EVERYTHING, type View } from '../../src-main/contract/monitor/snapshot.ts';
import { findingKey, groupFindings } from '../../src-main/contract/terminals/finding-groups.ts';
import { describeAge } from '../../src-main/contract/text/quantities.ts';
import { SECOND_MS } from '../../src-main/contract/units.ts';
import { request } from '../bridge.ts';
import { useIsSnoozed, useNow } from '../hooks.ts';
import { hasUnsaved, useDrafts } from '../settings/drafts.ts';
import { goTo, useStore } from '../store.ts';

const TITLES: Record<View, string> = {
  overview: 'Overview',
  processes: 'Processes',
  hung: 'Hung apps',
  sessions: 'Sessions',
  activity: 'Activity',
  settings: 'Settings',
};

export function Sidebar(): ReactElement {
  const current = useStore((state) => state.view);
  const { usage, scanned_at: scannedAt, hung, waiting } = useStore((state) => state.snapshot);
  const isSnoozed = useIsSnoozed();
  const paused = isSnoozed(EVERYTHING);
  const hasUnsavedSettings = useDrafts(hasUnsaved);
  const now = useNow();
  const troubles: Partial<Record<View, number>> = {
    overview: groupFindings(usage?.suspected_leaks ?? []).filter(({ lead }) => !isSnoozed(findingKey(lead)))
      .length,
    hung: worrying(hung).length,
  };
  return (
    <nav className="sidebar" aria-label="Views">
      <div className="brand">
        <img src={icon} alt="" /> Honk
      </div>
      {(Object.keys(TITLES) as View[]).map((view) => (
        <button
          key={view}
          className="tab"
          aria-current={view === current ? 'page' : undefined}
          onClick={() => goTo(view)}
        >
          {TITLES[view]}
          {Boolean(troubles[view]) && <span className="count">{troubles[view]}</span>}
          {view === 'sessions' && waiting.length > 0 && <span className="count calm">{waiting.length}</span>}
          {view === 'settings' && hasUnsavedSettings && <span className="count calm">edited</span>}
        </button>
      ))}
      <div className="sidebar-foot">
        <p>{scannedAt ? `Scanned ${describeAge((now - scannedAt) / SECOND_MS)}` : 'No scan yet'}</p>
        <button className="link" onClick={() => void request('rescan')}>
          Scan now
        </button>
        <button
          className="link"
          onClick={() => void request('snooze', { key: EVERYTHING, snoozed: !paused })}
        >
          {paused ? 'Resume alerts' : 'Pause for an hour'}
        </button>
        <button className="link" onClick={() => void request('quit')}>
          Quit Honk
        </button>
      </div>
    </nav>
  );
}
