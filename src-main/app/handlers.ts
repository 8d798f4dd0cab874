import { app, clipboard, dialog } from 'electron';
import type { Snapshot } from '../contract/monitor/snapshot.ts';
import { commandLineState, installCommandLine } from './command-line.ts';
import type { Dashboard } from './dashboard.ts';
import type { Handlers } from './ipc.ts';
import { launchesAtLogin, setLaunchAtLogin } from './login-item.ts';
import { TerminalLink } from './terminal-link.ts';

export function createHandlers(dashboard: Dashboard, latest: () => Snapshot): Handlers {
  const terminal = new TerminalLink(dashboard);
  return {
    snapshot: latest,
    launchesAtLogin,
    launchAtLogin: setLaunchAtLogin,
    commandLine: commandLineState,
    installCommandLine,
    chooseFolder: async () =>
      (await dialog.showOpenDialog({ properties: ['openDirectory'] })).filePaths[0] ?? null,
    attach: ({ link, ...params }) => terminal.attach(link, params),
    detach: () => terminal.detach(),
    terminalInput: ({ link, bytes }) => terminal.write(link, bytes),
    terminalResize: ({ link, ...size }) => terminal.resize(link, size),
    terminalDrawn: ({ link, count }) => terminal.drawn(link, count),
    copy: (text) => clipboard.writeText(text),
    takeDestination: () => dashboard.takeDestination(),
    quit: () => app.quit(),
  };
}
