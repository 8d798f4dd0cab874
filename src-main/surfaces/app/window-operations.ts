import { app, clipboard, dialog, shell } from 'electron';
import * as z from 'zod';
import { attachRequestSchema, linkSchema, MAX_COPIED_LENGTH } from '../../contract/app/ipc.ts';
import { taskParams } from '../../contract/tasks/requests.ts';
import { sizeSchema } from '../../contract/tasks/terminal.ts';
import { nothing } from '../../core/operations/operation.ts';
import type { RequestsOn } from '../../core/operations/table.ts';
import { describeTemporaryCopy } from '../../system/temporary-copy.ts';
import { moveToApplications } from './applications-folder.ts';
import { commandLineState, installCommandLine } from './command-line.ts';
import { operationsFor } from './context.ts';
import { openInEditor, openSettingsFile } from './editor.ts';
import { launchesAtLogin, setLaunchAtLogin } from './login-item.ts';
import { canWatch } from './terminal-link.ts';

const define = operationsFor('window');
const onLink = z.object({ link: linkSchema });
/** Any other scheme could open a file, or start a program. */
const webAddress = z.url({ protocol: /^https?$/ });

/** What the dashboard asks of the main process itself. */
export const WINDOW_OPERATIONS = {
  snapshot: define(nothing, (_request, { snapshot }) => snapshot()),
  takeDestination: define(nothing, (_request, { dashboard }) => dashboard.takeDestination()),
  quit: define(nothing, () => app.quit()),
  copy: define(z.string().max(MAX_COPIED_LENGTH), (text) => clipboard.writeText(text)),

  launchesAtLogin: define(nothing, launchesAtLogin),
  launchAtLogin: define(z.boolean(), setLaunchAtLogin),
  commandLine: define(nothing, commandLineState),
  installCommandLine: define(nothing, installCommandLine),
  temporaryCopy: define(nothing, () => describeTemporaryCopy()),
  moveToApplications: define(nothing, moveToApplications),
  openSettingsFile: define(nothing, openSettingsFile),
  testNotification: define(nothing, (_request, { notifier }) => notifier.test()),
  runSelfTest: define(nothing, (_request, { selfTests }) => selfTests.run()),
  stopSelfTest: define(nothing, (_request, { selfTests }) => selfTests.stop()),

  chooseFolder: define(nothing, async () => {
    const { filePaths } = await dialog.showOpenDialog({ properties: ['openDirectory'] });
    return filePaths[0] ?? null;
  }),
  openInEditor: define(taskParams, async (address, { askMonitor }) =>
    openInEditor(address, await askMonitor('watchedProjects', undefined)),
  ),
  openInBrowser: define(webAddress, (url) => shell.openExternal(new URL(url).href)),
  canWatch: define(nothing, canWatch),
  attach: define(attachRequestSchema, (request, { terminal }) => terminal.attach(request)),
  detach: define(nothing, (_request, { terminal }) => terminal.detach()),
  terminalInput: define(onLink.extend({ bytes: z.instanceof(Uint8Array) }), ({ link, bytes }, { terminal }) =>
    terminal.write(link, bytes),
  ),
  terminalResize: define(onLink.extend(sizeSchema.shape), ({ link, ...size }, { terminal }) =>
    terminal.resize(link, size),
  ),
  terminalDrawn: define(onLink.extend({ count: z.int().nonnegative() }), ({ link, count }, { terminal }) =>
    terminal.drawn(link, count),
  ),
};

declare module '../../contract/app/ipc.ts' {
  interface Requests extends RequestsOn<'window', typeof WINDOW_OPERATIONS> {}
}
