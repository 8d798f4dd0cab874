import { app } from 'electron';
import type { Snapshot } from '../contract/snapshot.ts';
import { loadSettings } from '../settings/load.ts';
import { settingsFile } from '../settings/paths.ts';
import type { Dashboard } from './dashboard.ts';
import type { Handlers } from './ipc.ts';
import { launchesAtLogin, setLaunchAtLogin } from './login-item.ts';
import type { MonitorThread } from './monitor-thread.ts';

export function createHandlers(
  monitor: MonitorThread,
  dashboard: Dashboard,
  latest: () => Snapshot,
): Handlers {
  return {
    snapshot: latest,
    rescan: () => monitor.calls.rescan(),
    chart: (span) => monitor.calls.chart(span),
    trend: (subject) => monitor.calls.trend(subject),
    activity: () => monitor.calls.activity(),
    hangs: () => monitor.calls.hangs(),
    resume: (subject) => monitor.calls.resume(subject),
    diagnose: (subject) => monitor.calls.diagnose(subject),
    plan: (intent) => monitor.calls.plan(intent),
    end: (intent) => monitor.calls.end(intent),
    snooze: ({ key, snoozed }) => monitor.calls.snooze(key, snoozed),
    settings: () => {
      const { settings, problem } = loadSettings();
      const { integrations: _secret, ...editable } = settings;
      return { settings: editable, problem, file: settingsFile(), launch_at_login: launchesAtLogin() };
    },
    saveSettings: (changes) => monitor.calls.saveSettings(changes),
    launchAtLogin: setLaunchAtLogin,
    takeDestination: () => dashboard.takeDestination(),
    quit: () => app.quit(),
  };
}
