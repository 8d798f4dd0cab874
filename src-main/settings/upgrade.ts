import { statSync } from 'node:fs';

/** What has become of some of Honk's files since this process started. */
export type Fate = 'unchanged' | 'replaced' | 'gone';

/** Takes note of these installed files, and returns the function that says what has become of them since. */
export function followFiles(files: string[]): () => Fate {
  const atStart = files.map(stampOf);
  return () => {
    const now = files.map(stampOf);
    if (now.includes(null)) return 'gone';
    return now.every((stamp, index) => stamp === atStart[index]) ? 'unchanged' : 'replaced';
  };
}

/** Not by mtime, which npm sets to one date in every release. */
function stampOf(file: string): string | null {
  // Electron answers for an archive and its contents from what it read at the start.
  const onDisk = file.replace(/(?<=\/app\.asar)\/.*/, '');
  const electron = process as { noAsar?: boolean };
  electron.noAsar = true;
  try {
    const stats = statSync(onDisk, { throwIfNoEntry: false });
    return stats ? `${stats.ino} ${stats.ctimeMs}` : null;
  } finally {
    electron.noAsar = false;
  }
}
