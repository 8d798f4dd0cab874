import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { namesIn, unlessMissing } from '../../../system/files.ts';
import type { Integration } from './integration.ts';
import { folderAsSeen, homeOf } from './own-files.ts';

/** Honk gives it no hooks, since it takes them only from the user's files, or from one that root owns. */
export const gemini: Integration = {
  async hasConversation({ worktree, env }) {
    const projects = path.join(env.GEMINI_CLI_HOME || homeOf(env), '.gemini', 'tmp');
    const folder = folderAsSeen(worktree);
    const candidates = namesIn(projects).map((name) => path.join(projects, name));
    return candidates.some((project) => isProjectOf(folder, project) && hasChat(project));
  },
};

/** Older versions name a project by a hash of its folder, and newer ones leave a note in it. */
function isProjectOf(folder: string, project: string): boolean {
  const hash = createHash('sha256').update(folder).digest('hex');
  return path.basename(project) === hash || readIfThere(project, '.project_root')?.trim() === folder;
}

/** A chat's file may be there before anything was said in it. The log has only what a person sent. */
function hasChat(project: string): boolean {
  const log: unknown = JSON.parse(readIfThere(project, 'logs.json') ?? '[]');
  const wasSpokenTo = Array.isArray(log) && log.length > 0;
  return wasSpokenTo && namesIn(path.join(project, 'chats')).length > 0;
}

function readIfThere(project: string, name: string): string | null {
  return unlessMissing(() => readFileSync(path.join(project, name), 'utf8'));
}
