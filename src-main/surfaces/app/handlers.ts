import { app, clipboard, dialog } from 'electron';
import type { Snapshot } from '../../contract/monitor/snapshot.ts';
import type { ProjectSummary } from '../../contract/tasks/tasks.ts';
import { describeTemporaryCopy } from '../../system/temporary-copy.ts';
import { moveToApplications } from './applications-folder.ts';
import { commandLineState, installCommandLine } from './command-line.ts';
import type { Dashboard } from './dashboard.ts';
import type { Handlers } from './ipc.ts';
import { launchesAtLogin, setLaunchAtLogin } from './login-item.ts';
import { SelfTestRuns } from './self-test-runs.ts';
import { TerminalLink } from './terminal-link.ts';

interface Sources {
  snapshot(): Snapshot;
  projects(): Promise<ProjectSummary[]>;
  testNotification(): Promise<void>;
}

export function createHandlers(
  dashboard: Dashboard,
  { snapshot, projects, testNotification }: Sources,
): Handlers {
  const terminal = new TerminalLink(dashboard);
  const selfTests = new SelfTestRuns(dashboard);
  return {
    snapshot,
    launchesAtLogin,
    launchAtLogin: setLaunchAtLogin,
    commandLine: commandLineState,
    installCommandLine,
    temporaryCopy: () => describeTemporaryCopy(),
    moveToApplications,
    testNotification,
    runSelfTest: () => selfTests.run(),
    stopSelfTest: () => selfTests.stop(),
    chooseFolder: async () =>
      (await dialog.showOpenDialog({ properties: ['openDirectory'] })).filePaths[0] ?? null,
    attach: (request) => terminal.attach(request),
    detach: () => terminal.detach(),
    terminalInput: ({ link, bytes }) => terminal.write(link, bytes),
    terminalResize: ({ link, ...size }) => terminal.resize(link, size),
    terminalDrawn: ({ link, count }) => terminal.drawn(link, count),
    async openInEditor(address) {
      const { openInEditor } = await import('./editor.ts');
      return openInEditor(address, await projects());
    },
    async openSettingsFile() {
      const { openSettingsFile } = await import('./settings-file.ts');
      return openSettingsFile();
    },
    copy: (text) => clipboard.writeText(text),
    takeDestination: () => dashboard.takeDestination(),
    quit: () => app.quit(),
  };
}
