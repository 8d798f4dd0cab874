import { app } from 'electron';
import { describeTemporaryCopy } from '../../system/temporary-copy.ts';

/** Throws while the app runs from a temporary copy, whose path must not be recorded anywhere. */
export function requireLastingPath(): void {
  const temporary = describeTemporaryCopy();
  if (temporary) throw new Error(`${temporary}. Move it to Applications first.`);
}

/** Electron then quits, and opens the moved app. */
export function moveToApplications(): void {
  // With a copy running there, Electron would move nothing and still quit.
  const isMoved = app.moveToApplicationsFolder({ conflictHandler: (conflict) => conflict === 'exists' });
  if (!isMoved) throw new Error('The Honk in Applications is running. Quit it, and try again.');
}
