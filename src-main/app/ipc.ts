import { ipcMain, type IpcMainInvokeEvent } from 'electron';
import * as z from 'zod';
import {
  requestSchemas,
  type Reply,
  type RequestName,
  type RequestOf,
  type Responses,
} from '../contract/app/ipc.ts';
import { errorMessage } from '../contract/text/display-text.ts';

export type Handlers = {
  [Name in RequestName]: (argument: RequestOf<Name>) => Responses[Name] | Promise<Responses[Name]>;
};

/** The one door into the main process: it checks the sender, the request's name and its argument. */
export function serveRequests(handlers: Handlers, isTrusted: (event: IpcMainInvokeEvent) => boolean): void {
  ipcMain.handle('honk:request', async (event, name: unknown, argument: unknown): Promise<Reply<unknown>> => {
    if (!isTrusted(event)) return { error: 'This page may not make requests.' };
    if (!isRequestName(name)) return { error: 'There is no such request.' };
    const parsed = requestSchemas[name].safeParse(argument);
    if (!parsed.success) return { error: `The request is malformed: ${z.prettifyError(parsed.error)}` };
    try {
      return { value: await handlers[name](parsed.data as never) };
    } catch (error) {
      return { error: errorMessage(error) };
    }
  });
}

function isRequestName(name: unknown): name is RequestName {
  return typeof name === 'string' && Object.hasOwn(requestSchemas, name);
}
