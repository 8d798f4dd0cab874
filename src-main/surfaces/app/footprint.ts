import { setFlagsFromString } from 'node:v8';
import { app } from 'electron';

/** The pages load only Honk's own files, so a process for the network would do nothing but take memory. */
const NETWORK_IN_PROCESS = 'NetworkServiceInProcess2';
/** This process mostly waits, so they would cost more memory and time than they save. Pages keep theirs. */
const NO_OPTIMISING_COMPILERS = ['--no-turbofan', '--no-maglev'];

/** Keeps the app small, since it runs all day. Works only before the app is ready. */
export function keepFootprintSmall(): void {
  // A dashboard this plain needs no graphics driver.
  app.disableHardwareAcceleration();
  enableFeature(NETWORK_IN_PROCESS);
  for (const flag of NO_OPTIMISING_COMPILERS) setFlagsFromString(flag);
}

/** Chromium keeps only the last list, which would drop the user's own. */
function enableFeature(feature: string): void {
  const chosen = app.commandLine.getSwitchValue('enable-features');
  app.commandLine.appendSwitch('enable-features', chosen ? `${chosen},${feature}` : feature);
}
