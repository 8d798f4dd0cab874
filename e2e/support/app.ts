import path from 'node:path';
import { _electron } from '@playwright/test';
import { startDesktop } from './desktop.ts';
import { isLinux, ROOT } from './scene.ts';
import { test as base } from './test.ts';

export { expect } from '@playwright/test';

export const ELECTRON = process.env.HONK_TEST_ELECTRON;
export const APP_SCRIPT = path.join(ROOT, 'dist/node/honk-app.js');

export const test = base.extend({
  desktop: [
    async ({ scene }, provide) => provide(isLinux ? await startDesktop(scene) : null),
    { auto: true },
  ],
});

export function needsLinuxDesktop() {
  test.skip(!isLinux, 'needs the virtual desktop');
}

export async function launchApp(scene, { executablePath = ELECTRON, args = [APP_SCRIPT] } = {}) {
  const app = await _electron.launch({ executablePath, args, env: scene.env, cwd: scene.home });
  scene.onClose(() => app.close().catch(() => {}));
  const page = await app.firstWindow();
  const errors = [];
  page.on('pageerror', (error) => errors.push(error.message));
  page.on('console', (message) => message.type() === 'error' && errors.push(message.text()));
  return { app, page, errors };
}

export function resizeWindow(app, width, height) {
  return app.evaluate(
    ({ BrowserWindow }, size) => BrowserWindow.getAllWindows().forEach((each) => each.setSize(...size)),
    [width, height],
  );
}

/** Records what the tray is given from now on, while still passing it to the real tray. */
export async function watchTray(app) {
  const seen = await app.evaluateHandle(({ Menu, Tray }) => {
    const record = { images: [], menu: null };
    const { setImage, setContextMenu } = Tray.prototype;
    Tray.prototype.setImage = function (image) {
      record.images.push(image.toDataURL());
      setImage.call(this, image);
    };
    Tray.prototype.setContextMenu = function (menu) {
      record.menu = menu;
      setContextMenu.call(this, menu);
    };
    // A Mac's tray is handed its menu only at a right click.
    const build = Menu.buildFromTemplate.bind(Menu);
    Menu.buildFromTemplate = (template) => {
      const menu = build(template);
      if (process.platform === 'darwin' && template.at(-1).label === 'Quit Honk') record.menu = menu;
      return menu;
    };
    return record;
  });
  return {
    image: () => seen.evaluate(({ images }) => images.at(-1)),
    labels: () => seen.evaluate(({ menu }) => menu?.items.map(({ label }) => label) ?? []),
    click: (label) =>
      seen.evaluate(({ menu }, wanted) => menu.items.find((item) => item.label === wanted).click(), label),
  };
}

/** Chooses from the menu beside the first finding, or in the open details. */
export async function chooseFromMenu(page, name) {
  await page
    .getByRole('button', { name: /^More for/ })
    .first()
    .click();
  await page.getByRole('menuitem', { name }).click();
}

/** Overview's card of the terminals. */
export const terminalsCard = (page) => page.getByRole('group', { name: 'Terminals' });

export const visit = (page, name) => page.getByRole('navigation').getByRole('button', { name }).click();

/**
 * For states that no real scan gives on demand. It silences the main process towards this page, and returns a
 * function that pushes in its place the latest `snapshot` or `glance` with some changes.
 */
export async function takeOverPushes(app, page, name) {
  const { value: latest } = await page.evaluate((request) => window.honk.request(request), name);
  const itsWindow = await app.browserWindow(page);
  const push = await itsWindow.evaluateHandle(({ webContents }) => {
    const original = webContents.send.bind(webContents);
    webContents.send = () => {};
    return original;
  });
  const send = (change) =>
    push.evaluate(
      (each, [channel, value]) => each(channel, value),
      [`honk:${name}`, { ...latest, ...change }],
    );
  return { latest, send };
}
