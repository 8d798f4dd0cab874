import type { ComponentType, ReactElement } from 'react';
import type { View } from '../src-main/contract/monitor/findings.ts';
import { Activity } from './activity/activity.tsx';
import { MoveBanner, NotificationsBanner, PauseBanner } from './components/banners.tsx';
import { Sidebar } from './components/sidebar.tsx';
import { HungApps } from './hung/hung-apps.tsx';
import { Leftovers } from './leftovers/leftovers.tsx';
import { Overview } from './overview/overview.tsx';
import { ConfirmDialog } from './remedies/confirm-dialog.tsx';
import { BugReportDialog } from './report/bug-report-dialog.tsx';
import { Settings } from './settings/settings.tsx';
import { reportOn, useStore } from './store.ts';
import { Tasks } from './tasks/tasks.tsx';
import { Terminals } from './terminals/terminals.tsx';

const VIEWS: Record<View, ComponentType> = {
  overview: Overview,
  terminals: Terminals,
  leftovers: Leftovers,
  hung: HungApps,
  tasks: Tasks,
  activity: Activity,
  settings: Settings,
};

export function App(): ReactElement {
  const view = useStore((state) => state.view);
  const Current = VIEWS[view];
  const confirming = useStore((state) => state.confirming);
  const question = useStore((state) => state.question);
  const reporting = useStore((state) => state.reporting);
  return (
    <>
      <Sidebar />
      <div className="content">
        <MoveBanner />
        <NotificationsBanner />
        <PauseBanner />
        <main key={view}>
          <Current />
        </main>
      </div>
      {reporting && <BugReportDialog subject={reporting} onClose={() => reportOn(null)} />}
      {confirming && <ConfirmDialog key={question} asked={confirming} />}
    </>
  );
}
