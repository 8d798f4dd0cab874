import { homedir } from 'node:os';
import path from 'node:path';
import { forOwnScript } from '../../system/node-variables.ts';
import { fileIn } from './folder.ts';

/** What finds this machine's tools and its desktop. But for PATH, nothing else of the user's is passed on. */
const INHERITED = [
  'LD_LIBRARY_PATH',
  'DEVELOPER_DIR',
  'APPDIR',
  'APPIMAGE',
  'DISPLAY',
  'WAYLAND_DISPLAY',
  'DBUS_SESSION_BUS_ADDRESS',
  'XDG_RUNTIME_DIR',
];

/** With this, Honk's own code keeps every file and socket in the folder, and can act on no process outside it. */
export function confinedTo(folder: string): NodeJS.ProcessEnv {
  const { HONK_HELPER: helper, HONK_DEBUGGER: tool, XAUTHORITY: authority } = process.env;
  return forOwnScript({
    ...Object.fromEntries(INHERITED.map((name) => [name, process.env[name]])),
    XAUTHORITY: authority ?? path.join(homedir(), '.Xauthority'),
    // The test does not run in the caller's folder.
    HONK_HELPER: helper && path.resolve(helper),
    HONK_DEBUGGER: tool?.includes('/') ? path.resolve(tool) : tool,
    HOME: folder,
    TMPDIR: folder,
    HONK_SCOPE: folder,
    HONK_STATE_DIR: fileIn(folder, 'state'),
    HONK_CONFIG: fileIn(folder, 'settings'),
    AGENCY_SOCKET: fileIn(folder, 'socket'),
    // The machine's settings could ask for signed commits, or name hooks.
    GIT_CONFIG_NOSYSTEM: '1',
  });
}
