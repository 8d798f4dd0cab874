import { realpathSync } from 'node:fs';
import { app, dialog } from 'electron';
import type { Snapshot } from '../contract/monitor/snapshot.ts';
import type { TaskSummary } from '../contract/sessions/sessions.ts';
import { findProjectRoot } from '../sessions/layout.ts';
import { loadSettings } from '../settings/load.ts';
import { settingsFile } from '../settings/paths.ts';
import { commandLineState, installCommandLine } from './command-line.ts';
import type { Dashboard } from './dashboard.ts';
import type { Handlers } from './ipc.ts';
import { loginEnvironment } from './login-environment.ts';
import { launchesAtLogin, setLaunchAtLogin } from './login-item.ts';
import type { MonitorThread } from './monitor-thread.ts';
import { askHost } from './sessions.ts';
import { TerminalLink } from './terminal-link.ts';

export function createHandlers(
  monitor: MonitorThread,
  dashboard: Dashboard,
  latest: () => Snapshot,
): Handlers {
  const terminal = new TerminalLink(dashboard);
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
    commandLine: commandLineState,
    installCommandLine,
    projects: () => askHost('host.projects'),
    chooseFolder: async () =>
      (await dialog.showOpenDialog({ properties: ['openDirectory'] })).filePaths[0] ?? null,
    newTask: async (params) => {
      const root = findProjectRoot(realpathSync(params.project_root));
      return { root, id: (await askHost<TaskSummary>('task.new', { ...params, project_root: root })).id };
    },
    startTask: async (params) => askHost('task.start', { ...params, env: await loginEnvironment() }),
    stopTask: (params) => askHost('task.stop', params),
    attach: ({ link, ...params }) => terminal.attach(link, params),
    detach: () => terminal.detach(),
    terminalInput: ({ link, bytes }) => terminal.write(link, bytes),
    terminalResize: ({ link, ...size }) => terminal.resize(link, size),
    terminalDrawn: ({ link, count }) => terminal.drawn(link, count),
    takeDestination: () => dashboard.takeDestination(),
    quit: () => app.quit(),
  };
}
