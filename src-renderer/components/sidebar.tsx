import type { ReactElement, ReactNode } from 'react';
import icon from '../../assets/icon.png';
import {
  countOf,
  EVERYTHING,
  findingsIn,
  type Section,
  type View,
} from '../../src-main/contract/monitor/findings.ts';
import { PAUSE_CAPTION, pauseButtonLabel } from '../../src-main/contract/monitor/pause.ts';
import { describeAge } from '../../src-main/contract/text/quantities.ts';
import { SECOND_MS } from '../../src-main/contract/units.ts';
import { request } from '../bridge.ts';
import { useNow } from '../clock.ts';
import { hasUnsaved, useDrafts } from '../settings/drafts.ts';
import { goTo, useIsSnoozed, useStore } from '../store.ts';
import './sidebar.css';

const TITLES: Record<View, string> = {
  overview: 'Overview',
  terminals: 'Terminals',
  leftovers: 'Leftovers',
  hung: 'Hung apps',
  tasks: 'Tasks',
  activity: 'Activity',
  settings: 'Settings',
};

export function Sidebar(): ReactElement {
  const current = useStore((state) => state.view);
  const { sections, scanned_at: scannedAt } = useStore((state) => state.snapshot);
  const isSnoozed = useIsSnoozed();
  const paused = isSnoozed(EVERYTHING);
  const hasUnsavedSettings = useDrafts(hasUnsaved);
  const now = useNow();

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
          <Count sections={sections.filter((section) => section.view === view)} />
          {view === 'settings' && hasUnsavedSettings && <span className="count calm">edited</span>}
        </button>
      ))}
      <div className="sidebar-foot">
        <div>
          <button
            className="link"
            aria-describedby="pause-holds"
            onClick={() => void request('snooze', { key: EVERYTHING, snoozed: !paused })}
          >
            {pauseButtonLabel(paused)}
          </button>
          <p id="pause-holds">{PAUSE_CAPTION}.</p>
        </div>
        <div>
          <button className="link" onClick={() => void request('rescan')}>
            Scan now
          </button>
          <p>{scannedAt ? `Scanned ${describeAge((now - scannedAt) / SECOND_MS)}` : 'No scan yet'}</p>
        </div>
        <div className="sidebar-quit">
          <button className="link" onClick={() => void request('quit')}>
            Quit Honk
          </button>
          <p>Your tasks keep running.</p>
        </div>
      </div>
    </nav>
  );
}

function Count({ sections }: { sections: Section[] }): ReactNode {
  const isSnoozed = useIsSnoozed();
  const pressing = findingsIn(sections).filter(({ snoozeKey }) => !isSnoozed(snoozeKey));
  const isCalm = sections.every(({ waitingLine, health }) => waitingLine || health === 'ok');
  return pressing.length > 0 && <span className={isCalm ? 'count calm' : 'count'}>{countOf(pressing)}</span>;
}
