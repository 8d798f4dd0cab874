import { createReadStream, existsSync } from 'node:fs';
import { readdir } from 'node:fs/promises';
import path from 'node:path';
import { text } from 'node:stream/consumers';
import * as z from 'zod';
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

/** The script gets the folder of transcripts, the user's own command if there is one, and last the report. */
const TAKE_ARGUMENTS = 'folder=$1; shift; for report; do :; done';
/** Codex also reports the turn in which it thinks of a title, while the real one has just begun. That thread has no transcript. */
const IF_THREAD_IS_KEPT = `id=\${report#*'"thread-id":"'}; set -- "$folder"/*/*/*/*"\${id%%'"'*}"*; test -e "$1"`;
const CALL_OWN = 'test $# -eq 1 || exec "$@"';

export const codex: Integration = {
  dispensable: [
    // Without this, Codex's shared server would go on with the task after a stop. Older versions have neither.
    { words: () => ['--no-daemon'], rejection: /unexpected argument '--no-daemon'/ },
    // Codex calls this deprecated, and refuses a key that it no longer knows.
    { words: settingsFlags, rejection: /^error:.*(?:'-c'|--config\b)/im, goesLast: true },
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

/** Codex runs hooks only once a person has reviewed them, so Honk uses `notify`, and calls the user's own from it. */
function endOfTurnSettings(env: NodeJS.ProcessEnv): Record<string, string[] | boolean> {
  const own = ifPossible('read the notify command of Codex', () => ownNotify(env));
  if (!own) return { 'tui.notifications': true };
  const script = `${TAKE_ARGUMENTS}; (${IF_THREAD_IS_KEPT}) && ${hookCommand('done')}; ${CALL_OWN}`;
  return {
    'tui.notifications': QUESTIONS,
    notify: ['sh', '-c', script, 'sh', transcriptsFolder(env), ...own],
  };
}

function ownNotify(env: NodeJS.ProcessEnv): string[] {
  const settings = readTomlFile(path.join(codexHome(env), 'config.toml'));
  return z.object({ notify: z.array(z.string()).default([]) }).parse(settings).notify;
}

function transcriptsFolder(env: NodeJS.ProcessEnv): string {
  return path.join(codexHome(env), 'sessions');
}

function codexHome(env: NodeJS.ProcessEnv): string {
  return env.CODEX_HOME || path.join(homeOf(env), '.codex');
}
