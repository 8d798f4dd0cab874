import { screen, type Point } from 'electron';
import { ifPossible } from '../../system/log.ts';

/** Where the pointer is on Linux, as nearly as can be told. It never fails. */
export async function findPointer(): Promise<Point> {
  const { x, y, width } = screen.getPrimaryDisplay().workArea;
  const usualTrayCorner = { x: x + width, y };
  // Wayland tells no program where the pointer is.
  if (process.env.WAYLAND_DISPLAY) return usualTrayCorner;
  const onScreen = await ifPossible('find the pointer', askXServer);
  return onScreen ? screen.screenToDipPoint(onScreen) : usualTrayCorner;
}

/** On X11, `screen.getCursorScreenPoint` only knows where one of our own windows last saw the pointer. */
async function askXServer(): Promise<Point> {
  // The X11 client is large, and is loaded only once someone opens the popover.
  const { XDisplay } = await import('../../features/hung/sources/x11-display.ts');
  const display = new XDisplay();
  try {
    return await display.pointer();
  } finally {
    display.close();
  }
}
