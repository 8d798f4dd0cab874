import { readdirSync, realpathSync } from 'node:fs';
import { homedir } from 'node:os';

/** The home folder as the agent will see it. */
export function homeOf(env: NodeJS.ProcessEnv): string {
  return env.HOME || homedir();
}

/** An agent files a conversation under the folder that the kernel reports, which has no links in it. */
export function folderAsSeen(worktree: string): string {
  return unlessMissing(() => realpathSync(worktree)) ?? worktree;
}

/** None for a folder that the agent has not made yet. */
export function namesIn(folder: string): string[] {
  return unlessMissing(() => readdirSync(folder)) ?? [];
}

export function unlessMissing<Value>(read: () => Value): Value | null {
  try {
    return read();
  } catch (error) {
    const isMissing = ['ENOENT', 'ENOTDIR'].includes((error as NodeJS.ErrnoException).code ?? '');
    if (isMissing) return null;
    throw error;
  }
}
