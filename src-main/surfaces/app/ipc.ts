import { ipcMain, type IpcMainInvokeEvent } from 'electron';
import type { Reply } from '../../contract/app/ipc.ts';
import { errorMessage } from '../../contract/text/display-text.ts';
import { perform } from '../../core/operations/operation.ts';
import type { AppContext } from './context.ts';
import { POPOVER_OPERATIONS } from './popover-operations.ts';
import { WINDOW_OPERATIONS } from './window-operations.ts';

type ToMonitor = (name: string, argument: unknown) => Promise<unknown>;

/** The one way into the main process. Which page is asking decides which operations it is offered. */
export function serveRequests(context: AppContext, toMonitor: ToMonitor): void {
  function answer(event: IpcMainInvokeEvent, name: string, argument: unknown): Promise<unknown> {
    if (context.popover.isSender(event)) {
      return perform(POPOVER_OPERATIONS, 'popover', { name, argument }, context);
    }
    if (!context.dashboard.isSender(event)) throw new Error('This page may not make requests.');
    if (!Object.hasOwn(WINDOW_OPERATIONS, name)) return toMonitor(name, argument);
    return perform(WINDOW_OPERATIONS, 'window', { name, argument }, context);
  }

  ipcMain.handle('honk:request', async (event, name: unknown, argument: unknown): Promise<Reply<unknown>> => {
    try {
      return { value: await answer(event, String(name), argument) };
    } catch (error) {
      return { error: errorMessage(error) };
    }
  });
}
