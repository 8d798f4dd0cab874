import { refreshDesktop } from '../../../system/desktop-session.ts';
import type { Source } from '../source.ts';

export const platformSource: Source = async function* (intervalSecs, signal) {
  await refreshDesktop();
  if (process.platform === 'darwin' || process.env.HONK_HELPER) {
    yield* (await import('./helper.ts')).helperSource(intervalSecs, signal);
  } else if (process.env.DISPLAY) {
    yield* (await import('./x11.ts')).x11Source(intervalSecs, signal);
  } else {
    throw new Error(
      process.env.WAYLAND_DISPLAY
        ? 'Wayland lets only its compositor ping windows'
        : 'there is no display; run Honk in a desktop session',
    );
  }
};
