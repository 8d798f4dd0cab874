import { expect } from '@playwright/test';
import { until } from './until.ts';

/** Does what opens the popover, and returns its page once the window has the focus. */
export async function popoverAfter(app, action) {
  const [page] = await Promise.all([app.waitForEvent('window'), action()]);
  await expect(page).toHaveTitle('Honk status');
  const window = await app.browserWindow(page);
  await until(() => window.evaluate((each) => each.isFocused()));
  return Object.assign(page, { bounds: () => window.evaluate((each) => each.getBounds()) });
}

/** A real system tray along the bottom of the virtual desktop, with its first icon in the right corner. */
export async function startTrayer(scene, desktop) {
  scene.spawn('trayer', ['--edge', 'bottom', '--align', 'right', '--widthtype', 'request', '--height', '28']);
  await desktop.run`xdotool search --sync --class trayer`;
  return {
    hasIcon: async () => {
      const { stdout } = await desktop.run`xdotool search --onlyvisible --class trayer getwindowgeometry`;
      return Number(/Geometry: (\d+)x/.exec(stdout)?.[1]) > 20;
    },
    clickIcon: () => desktop.run`xdotool mousemove 1266 886 click 1`,
  };
}
