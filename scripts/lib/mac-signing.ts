import type { Configuration } from 'electron-builder';

/** Enough for a Mac to run the app, once its user has allowed it. */
const AD_HOC: Configuration = { mac: { identity: '-', hardenedRuntime: false, notarize: false } };

/** With a certificate, electron-builder signs; with Apple's credentials too, it notarises. */
export function prepareSigning(env: NodeJS.ProcessEnv): Configuration {
  // A workflow gets an unset secret as an empty variable, which electron-builder would take for a file's name.
  if (env.CSC_LINK === '') delete env.CSC_LINK;
  return env.CSC_LINK || env.CSC_NAME ? {} : AD_HOC;
}
