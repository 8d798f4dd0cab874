import { createReadStream, existsSync } from 'node:fs';
import { readdir } from 'node:fs/promises';
import path from 'node:path';
import { text } from 'node:stream/consumers';
import { KIB } from '../../../contract/units.ts';
import { readTomlFile } from '../../../settings/toml-file.ts';
import { ifPossible } from '../../../system/log.ts';
import { hookCommand } from './hook-command.ts';
import type { AgentStart, Integration } from './integration.ts';
import { folderAsSeen, homeOf } from './own-files.ts';

/** A transcript names its folder at the start of its first line, and may go on for megabytes. */
const HEAD_KIB = 8;
/** Its kinds of notification, but for the end of a turn. */
const QUESTIONS = ['approval-requested', 'plan-mode-prompt', 'async-question'];

/**
 * Codex also reports the turn in which it thinks of a title, while the real one has just begun. That
 * thread has no transcript. `$1` is the folder of transcripts, and `$2` the report.
 */
const IF_THREAD_IS_KEPT = `id=\${2#*'"thread-id":"'}; set -- "$1"/*/*/*/*"\${id%%'"'*}"*; test -e "$1"`;

export const codex: Integration = {
  dispensable: [
    // Without this, Codex's shared server would go on with the task after a stop. Older versions have neither.
    { words: () => ['--no-daemon'], rejection: /unexpected argument '--no-daemon'/ },
    // Codex calls this deprecated, and refuses a key that it no longer knows.
    { words: settingsFlags, rejection: /^error:.*(?:'-c'|--config\b)/im },
  ],

  async hasConversation({ worktree, env }) {
    const folder = transcriptsFolder(env);
    if (!existsSync(folder)) return false;
    const names = await readdir(folder, { recursive: true });
    const newestFirst = names
      .filter((name) => name.endsWith('.jsonl'))
      .toSorted()
      .toReversed();
    const mention = `"cwd":${JSON.stringify(folderAsSeen(worktree))}`;
    for (const name of newestFirst) {
      const head = await text(createReadStream(path.join(folder, name), { end: HEAD_KIB * KIB }));
      if (head.includes(mention)) return true;
    }
    return false;
  },
};

function settingsFlags({ env }: AgentStart): string[] {
  const settings = {
    'tui.notification_method': 'osc9',
    // Otherwise it stays silent unless it has been told that its window lost the focus.
    'tui.notification_condition': 'always',
    ...endOfTurnSettings(env),
  };
  // JSON's strings and lists are TOML too.
  return Object.entries(settings).flatMap(([key, value]) => ['-c', `${key}=${JSON.stringify(value)}`]);
}

/** Codex runs hooks only once a person has reviewed them, so Honk uses `notify`, unless the user has set that. */
function endOfTurnSettings(env: NodeJS.ProcessEnv): Record<string, string[] | boolean> {
  if (mayHaveOwnNotify(env)) return { 'tui.notifications': true };
  const script = `${IF_THREAD_IS_KEPT} && ${hookCommand('done')}`;
  return { 'tui.notifications': QUESTIONS, notify: ['sh', '-c', script, 'sh', transcriptsFolder(env)] };
}

function mayHaveOwnNotify(env: NodeJS.ProcessEnv): boolean {
  const file = path.join(codexHome(env), 'config.toml');
  return ifPossible('tell whether Codex has a notify command', () => 'notify' in readTomlFile(file)) ?? true;
}

function transcriptsFolder(env: NodeJS.ProcessEnv): string {
  return path.join(codexHome(env), 'sessions');
}

function codexHome(env: NodeJS.ProcessEnv): string {
  return env.CODEX_HOME || path.join(homeOf(env), '.codex');
}
