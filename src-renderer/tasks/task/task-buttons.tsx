import type { ReactElement } from 'react';
import { addressOf } from '../../../src-main/contract/tasks/requests.ts';
import { canStart, isLive, type TaskSummary } from '../../../src-main/contract/tasks/tasks.ts';
import { pointerTo } from '../../../src-main/contract/tasks/waiting.ts';
import { escapeControls } from '../../../src-main/contract/text/display-text.ts';
import { Menu, type MenuItem } from '../../components/menu.tsx';
import { openDialog, type TaskDialog } from '../chosen-task.ts';
import { openInEditor, startTask } from '../task-actions.ts';
import type { Verb } from '../task-work.ts';

const PROGRESS: Record<Verb, string> = {
  start: 'Starting…',
  stop: 'Stopping…',
  merge: 'Merging…',
  remove: 'Removing…',
  open: 'Opening…',
  send: 'Sending…',
  commit: 'Committing…',
  sync: 'Syncing…',
  push: 'Pushing…',
  discard: 'Discarding…',
  undo: 'Undoing…',
};
/** These show their progress on a button of their own. */
const ON_BUTTONS: Verb[] = ['start', 'stop', 'merge'];

interface Props {
  task: TaskSummary;
  isStranded: boolean;
  doing: Verb | undefined;
}

export function TaskButtons({ task, isStranded, doing }: Props): ReactElement {
  const hasBegun = task.status !== 'draft' && !isStranded;
  const isRunning = isLive(task.status) || task.hung_up;
  const again = !isLive(task.status) && !canStart(task.status);
  const mergeLabel = task.status === 'merged' || task.was_merged ? 'Merge again…' : 'Merge…';

  /** The button that is at work stays until it is done, whatever has become of the task. */
  function button(verb: Verb, isOffered: boolean, label: string, act: () => void): ReactElement | false {
    // A merge's dialog can be put away while it runs, and its button brings it back.
    const isFree = doing === undefined || (doing === 'merge' && verb === 'merge');
    return (
      (isOffered || doing === verb) && (
        <button aria-disabled={!isFree} onClick={() => isFree && act()}>
          {doing === verb ? PROGRESS[verb] : label}
        </button>
      )
    );
  }

  return (
    <div className="actions">
      <span className="muted progress" aria-live="polite">
        {doing && !ON_BUTTONS.includes(doing) && PROGRESS[doing]}
      </span>
      {button('start', !isRunning && !isStranded, again ? 'Start again' : 'Start', () =>
        startTask(pointerTo(task), { ...addressOf(task), again }),
      )}
      {button('stop', isRunning, task.hung_up ? 'Force stop…' : 'Stop…', () =>
        openDialog(task.hung_up ? 'force stop' : 'stop'),
      )}
      {button('merge', hasBegun && !task.hung_up, mergeLabel, () => openDialog('merge'))}
      {!isStranded && <Menu label="More for this task" items={itemsFor(task, doing)} />}
    </div>
  );
}

function itemsFor(task: TaskSummary, doing: Verb | undefined): MenuItem[] {
  const asking = (label: string, dialog: TaskDialog): MenuItem => ({
    label,
    choose: () => openDialog(dialog),
  });
  const isRunning = isLive(task.status) || task.hung_up;
  const onItsWork = [
    asking('Commit…', 'commit'),
    asking(`Sync with ${escapeControls(task.base_branch) || 'its base'}…`, 'sync'),
    asking('Push…', 'push'),
  ];
  const afresh = {
    ...asking('Start afresh…', 'start afresh'),
    obstacle: isRunning ? 'its agent is running' : null,
  };
  const hasBegun = task.status !== 'draft';
  const items = [
    ...(hasBegun ? onItsWork : []),
    { label: 'Open in editor', choose: () => openInEditor(task) },
    asking('Edit task…', 'edit'),
    ...(hasBegun ? [afresh] : []),
    { ...asking('Remove…', 'remove'), isGrave: true },
  ];
  if (!doing) return items;
  return items.map((item) => ({ ...item, obstacle: 'the task is busy' }));
}
