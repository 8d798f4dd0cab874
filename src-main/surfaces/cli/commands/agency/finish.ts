import { nameFiles } from '../../../../contract/tasks/changes.ts';
import { nameOf } from '../../../../contract/tasks/tasks.ts';
import { escapeControls } from '../../../../contract/text/display-text.ts';
import { THIS_PROCESS } from '../../../../features/tasks/client/connection.ts';
import { commitTask } from '../../../../features/tasks/operations/commit.ts';
import { pushTask } from '../../../../features/tasks/operations/push.ts';
import { syncTask } from '../../../../features/tasks/operations/sync.ts';
import type { CommandResult } from '../../command-result.ts';
import { action, oneLine, printNotes, told } from './action.ts';
import { taskAt, type RepoFlag } from './operand.ts';

/** As git shortens a commit's name in a large repository. */
const SHORT_NAME_LENGTH = 10;
const SYNC_WORDS = {
  synced: 'Synced',
  up_to_date: 'Up to date',
  aborted: 'Sync aborted',
  asked: 'Asked to resolve',
};

type Synced = Awaited<ReturnType<typeof syncTask.run>>;

export const commit = action('commit', async (flags: RepoFlag & { message?: string }, word) => {
  const outcome = await commitTask.run(
    { ...(await taskAt(flags, word)), message: flags.message },
    THIS_PROCESS,
  );
  if (outcome.commit === null) return told(outcome, 'Nothing to commit', false);
  return told(outcome, `Committed ${outcome.commit.slice(0, SHORT_NAME_LENGTH)}`);
});

export const sync = action(
  'sync',
  async (flags: RepoFlag & { rebase?: boolean; abort?: boolean; ask?: boolean }, word) => {
    const { rebase, abort, ask } = flags;
    const synced = await syncTask.run({ ...(await taskAt(flags, word)), rebase, abort, ask }, THIS_PROCESS);
    const { outcome, conflicts } = synced;
    if (outcome === 'conflict') return openConflict(synced);
    if (outcome !== 'asked') return told(synced, SYNC_WORDS[outcome], outcome !== 'up_to_date');

    const name = nameOf(synced);
    const next = `Then finish it with: honk agency wait ${name} && honk agency commit ${name}`;
    return told({ ...synced, notes: [...synced.notes, next] }, `${SYNC_WORDS.asked} ${nameFiles(conflicts)}`);
  },
);

function openConflict(synced: Synced): CommandResult {
  const name = nameOf(synced);
  const summary = escapeControls(`${name} conflicts with its base in ${nameFiles(synced.conflicts)}`);
  const next = [
    { run: ['honk', 'agency', 'sync', name, '--ask'], summary: 'Have its agent resolve it' },
    { run: ['honk', 'agency', 'exec', name], summary: 'Resolve it yourself, in a shell' },
    { run: ['honk', 'agency', 'commit', name], summary: 'Finish, once it is resolved' },
    { run: ['honk', 'agency', 'sync', name, '--abort'], summary: 'Undo the sync' },
  ];
  return {
    code: 'conflict',
    summary,
    facts: synced,
    changed: true,
    exitCode: 1,
    failed: true,
    next,
    render: () => printNotes([`sync stopped: ${summary}`, ...synced.notes]),
  };
}

export const push = action('push', async (flags: RepoFlag & { pr?: boolean }, word) => {
  const outcome = await pushTask.run({ ...(await taskAt(flags, word)), pr: flags.pr }, THIS_PROCESS);
  const { id, slug, remote, pushed, url } = outcome;
  const line = `${id} ${slug} ${pushed ? 'Pushed to' : 'Already on'} ${remote}`;
  return oneLine(url ? `${line} ${url}` : line, outcome, pushed || url !== null);
});
