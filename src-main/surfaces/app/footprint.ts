import { app } from 'electron';

/**
 * The pages load only Honk's own files, so a process for the network would do nothing but take memory. This is an
 * internal feature of Chromium, kept because that process adds 15 MB, or 12% of the bench's app with no window.
 */
const NETWORK_IN_PROCESS = 'NetworkServiceInProcess2';

/** Keeps the app small, since it runs all day. Works only before the app is ready. */
export function keepFootprintSmall(): void {
  // A dashboard this plain needs no graphics driver.
  app.disableHardwareAcceleration();
  enableFeature(NETWORK_IN_PROCESS);
}

/** Chromium keeps only the last list, which would drop the user's own. */
function enableFeature(feature: string): void {
  const chosen = app.commandLine.getSwitchValue('enable-features');
  app.commandLine.appendSwitch('enable-features', chosen ? `${chosen},${feature}` : feature);
}
