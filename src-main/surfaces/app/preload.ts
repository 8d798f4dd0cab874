import { contextBridge, ipcRenderer } from 'electron';
import type { Bridge } from '../../contract/app/ipc.ts';

const bridge: Bridge = {
  request: (name, argument) => ipcRenderer.invoke('honk:request', name, argument),
  subscribe(name, listener) {
    const forward = (_event: unknown, value: Parameters<typeof listener>[0]): void => listener(value);
    ipcRenderer.on(`honk:${name}`, forward);
    return () => {
      ipcRenderer.off(`honk:${name}`, forward);
    };
  },
};

contextBridge.exposeInMainWorld('honk', bridge);
