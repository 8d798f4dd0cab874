import { existsSync } from 'node:fs';
import path from 'node:path';
import { namesIn } from '../../../system/files.ts';
import type { HookEvent } from '../hook-events.ts';
import { hookCommand } from './hook-command.ts';
import { UNNAMED, type ConversationPlace, type Integration } from './integration.ts';
import { folderAsSeen, homeOf } from './own-files.ts';

const HOOKS: Record<string, { event: HookEvent; matcher?: string }> = {
  PermissionRequest: { event: 'needs_you' },
  // Its other notifications repeat a permission request, or the end of a turn.
  Notification: { event: 'needs_you', matcher: 'elicitation_dialog' },
  // The turn ended in an error, such as a usage limit.
  StopFailure: { event: 'needs_you' },
  Stop: { event: 'done' },
  UserPromptSubmit: { event: 'working' },
};

export const claude: Integration = {
  offer: {
    screen: /^ *Make auto mode your default permission mode\?$[^]*esc to decline$(?![^])/m,
    note: 'Claude Code offered to make auto mode your default. Honk declined, so your permissions are as they were.',
  },

  options({ conversation, resumes }) {
    const naming = resumes ? [] : ['--session-id', conversation];
    return ['--settings', hookSettings(), ...naming];
  },

  // `--continue` follows a person past /clear, but knows only the folder that the worktree is in now.
  resumeInstead(start) {
    const project = projectHolding(start);
    const ownProject = projectOf(start.worktree);
    return project === undefined || project === ownProject ? null : ['--resume', start.conversation];
  },

  hasConversation: async (place) => projectHolding(place) !== undefined,
};

/** Claude adds these to the user's own hooks. */
function hookSettings(): string {
  const hooks = Object.entries(HOOKS).map(([name, { event, matcher }]) => [
    name,
    [{ matcher, hooks: [{ type: 'command', command: hookCommand(event) }] }],
  ]);
  return JSON.stringify({ hooks: Object.fromEntries(hooks) });
}

/** Claude writes a transcript with the first message. */
function projectHolding({ env, conversation, worktree }: ConversationPlace): string | undefined {
  const projects = path.join(env.CLAUDE_CONFIG_DIR || path.join(homeOf(env), '.claude'), 'projects');
  if (conversation === UNNAMED) {
    const hasTranscript = namesIn(path.join(projects, projectOf(worktree))).some((name) =>
      name.endsWith('.jsonl'),
    );
    return hasTranscript ? projectOf(worktree) : undefined;
  }
  return namesIn(projects).find((name) => existsSync(path.join(projects, name, `${conversation}.jsonl`)));
}

/** Its folder of transcripts is named after the one that it ran in. */
function projectOf(worktree: string): string {
  return folderAsSeen(worktree).replaceAll(/[^a-zA-Z0-9]/g, '-');
}
