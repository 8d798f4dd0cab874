import { accessSync, constants } from 'node:fs';
import { hasCode } from './files.ts';

/**
 * Says so when macOS runs the app from a path that will not last, which nothing may record. An app on
 * an external drive is under /Volumes too, but only a disk image is read-only.
 */
export function describeTemporaryCopy(
  executable: string = process.execPath,
  isReadOnly: (file: string) => boolean = isOnReadOnlyVolume,
): string | null {
  if (executable.includes('/AppTranslocation/')) return 'macOS runs this app from a temporary copy';
  const isOnImage = executable.startsWith('/Volumes/') && isReadOnly(executable);
  return isOnImage ? 'Honk is running from a disk image or another read-only volume' : null;
}

function isOnReadOnlyVolume(file: string): boolean {
  try {
    accessSync(file, constants.W_OK);
    return false;
  } catch (error) {
    return hasCode(error, 'EROFS');
  }
}
