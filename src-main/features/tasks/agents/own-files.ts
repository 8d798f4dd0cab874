import { realpathSync } from 'node:fs';
import { homedir } from 'node:os';
import { unlessMissing } from '../../../system/files.ts';

/** The home folder as the agent will see it. */
export function homeOf(env: NodeJS.ProcessEnv): string {
  return env.HOME || homedir();
}

/** An agent files a conversation under the folder that the kernel reports, which has no links in it. */
export function folderAsSeen(worktree: string): string {
  return unlessMissing(() => realpathSync(worktree)) ?? worktree;
}
