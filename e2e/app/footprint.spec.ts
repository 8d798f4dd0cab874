import { APP_SCRIPT, expect, launchApp, test } from '../support/app.ts';

test('starts no process for the network, and keeps the features that the user asked for', async ({
  scene,
}) => {
  const args = [APP_SCRIPT, '--enable-features=OverlayScrollbar'];
  const { app, page } = await launchApp(scene, { args });
  await expect(page.getByRole('button', { name: 'Scan now' })).toBeVisible();

  const services = await app.evaluate((electron) =>
    electron.app.getAppMetrics().map(({ serviceName }) => serviceName),
  );
  expect(services).not.toContain('network.mojom.NetworkService');
  const features = await app.evaluate((electron) =>
    electron.app.commandLine.getSwitchValue('enable-features'),
  );
  expect(features.split(',')).toContain('OverlayScrollbar');
});
