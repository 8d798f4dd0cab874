import { existsSync } from 'node:fs';
import path from 'node:path';
import { errorMessage } from '../../../contract/text/display-text.ts';
import { sendDesktopNotice } from '../../../system/desktop-notice.ts';
import { hasCode } from '../../../system/files.ts';
import { Lack } from '../step.ts';

const NOTICE = { title: 'Honk’s self-test', body: 'This is only a test. There is nothing to do.' };
/** What notify-send says when the bus is dead, or nothing on it shows notifications. */
const NOBODY_LISTENS = /ServiceUnknown|NameHasNoOwner|Error\.Spawn|Could not connect|Cannot autolaunch/;

export async function sendNotification(): Promise<string> {
  const isMac = process.platform === 'darwin';
  // Without one, notify-send would start a bus that outlives the test.
  if (!isMac && !hasSessionBus()) throw new Lack('there is no desktop session');
  try {
    await sendDesktopNotice(NOTICE);
  } catch (error) {
    const isAbsent = hasCode(error, 'ENOENT');
    if (isAbsent && !isMac) throw new Lack('notify-send is not installed (Debian has it in libnotify-bin)');
    if (NOBODY_LISTENS.test(errorMessage(error))) throw new Lack('no notification service is running');
    // The bus waits in silence for a service that it starts on demand, and which cannot start without a display.
    const hasDisplay = isMac || process.env.DISPLAY || process.env.WAYLAND_DISPLAY;
    if (!hasDisplay) throw new Lack(`there is no display, and ${errorMessage(error)}`);
    throw error;
  }
  return isMac
    ? 'it was sent, and macOS shows it only if Script Editor may notify'
    : 'the desktop’s notification service took it';
}

function hasSessionBus(): boolean {
  const { DBUS_SESSION_BUS_ADDRESS: address, XDG_RUNTIME_DIR: runtimeFolder } = process.env;
  if (address) return true;
  return runtimeFolder !== undefined && existsSync(path.join(runtimeFolder, 'bus'));
}
