import { ipcMain, type IpcMainInvokeEvent } from 'electron';
import {
  appRequestSchemas,
  type AppRequestName,
  type Reply,
  type RequestOf,
  type ResponseOf,
} from '../../contract/app/ipc.ts';
import { errorMessage } from '../../contract/text/display-text.ts';
import { parseRequest } from '../../core/operations/parse-request.ts';
import type { Dashboard } from './dashboard.ts';

export type Handlers = {
  [Name in AppRequestName]: (argument: RequestOf<Name>) => ResponseOf<Name> | Promise<ResponseOf<Name>>;
};

/** What one of Honk's pages may ask. */
export interface Door {
  admits(event: IpcMainInvokeEvent): boolean;
  answer(name: string, argument: unknown): unknown;
}

/** The one way into the main process. The sender picks the door, which checks the request's name and argument. */
export function serveRequests(doors: Door[]): void {
  ipcMain.handle('honk:request', async (event, name: unknown, argument: unknown): Promise<Reply<unknown>> => {
    const door = doors.find((each) => each.admits(event));
    if (!door) return { error: 'This page may not make requests.' };
    try {
      return { value: await door.answer(String(name), argument) };
    } catch (error) {
      return { error: errorMessage(error) };
    }
  });
}

/** `perform` is for every request that is not the app's own. */
export function dashboardDoor(
  dashboard: Dashboard,
  handlers: Handlers,
  perform: (name: string, argument: unknown) => Promise<unknown>,
): Door {
  return {
    admits: (event) => dashboard.isSender(event),
    answer(name, argument) {
      if (!isAppRequest(name)) return perform(name, argument);
      return handlers[name](parseRequest(appRequestSchemas[name], argument) as never);
    },
  };
}

function isAppRequest(name: string): name is AppRequestName {
  return Object.hasOwn(appRequestSchemas, name);
}
