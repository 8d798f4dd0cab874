import { ipcMain, type IpcMainInvokeEvent } from 'electron';
import {
  appRequestSchemas,
  type AppRequestName,
  type Reply,
  type RequestOf,
  type ResponseOf,
} from '../contract/app/ipc.ts';
import { parseRequest } from '../contract/app/parse-request.ts';
import { errorMessage } from '../contract/text/display-text.ts';

export type Handlers = {
  [Name in AppRequestName]: (argument: RequestOf<Name>) => ResponseOf<Name> | Promise<ResponseOf<Name>>;
};

interface Door {
  handlers: Handlers;
  /** For every request that is not the app's own. */
  perform(name: string, argument: unknown): Promise<unknown>;
  isTrusted(event: IpcMainInvokeEvent): boolean;
}

/** The one door into the main process: it checks the sender, the request's name and its argument. */
export function serveRequests(door: Door): void {
  ipcMain.handle('honk:request', async (event, name: unknown, argument: unknown): Promise<Reply<unknown>> => {
    if (!door.isTrusted(event)) return { error: 'This page may not make requests.' };
    try {
      return { value: await answer(door, String(name), argument) };
    } catch (error) {
      return { error: errorMessage(error) };
    }
  });
}

function answer({ handlers, perform }: Door, name: string, argument: unknown): unknown {
  if (!isAppRequest(name)) return perform(name, argument);
  return handlers[name](parseRequest(appRequestSchemas[name], argument) as never);
}

function isAppRequest(name: string): name is AppRequestName {
  return Object.hasOwn(appRequestSchemas, name);
}
