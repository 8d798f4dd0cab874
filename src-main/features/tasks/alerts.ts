import { isLive, type SessionNotice, type TaskSummary } from '../../contract/tasks/tasks.ts';
import {
  ATTENTION_PHRASES,
  keyOfTask,
  labelOf,
  ownTitle,
  pointsAt,
  repositoryName,
} from '../../contract/tasks/waiting.ts';
import type { TaskPointer } from '../../contract/tasks/waiting.ts';
import { escapeControls } from '../../contract/text/display-text.ts';
import type { EventWords } from '../../core/monitor/alerts/episodes.ts';

/** A bound on the open alerts, since the daemon never withdraws one, and runs for weeks. The desktop keeps no more than this either. */
const MAX_OPEN = 50;

export const TASK_EVENTS = { notice: describeAlert };

/** Knows when the alerts of the session host's notices stop being true. */
export class TaskAlerts {
  readonly #open = new Map<string, SessionNotice>();

  /** Returns the key of its alert. */
  open(notice: SessionNotice): string {
    const key = keyOfTask(pointerOf(notice));
    this.#open.delete(key);
    this.#open.set(key, notice);
    for (const oldest of [...this.#open.keys()].slice(0, -MAX_OPEN)) this.#open.delete(oldest);
    return key;
  }

  /** Returns the keys of the alerts that these tasks no longer bear out. */
  closeUntrue(tasks: TaskSummary[]): string[] {
    const untrue = [...this.#open].filter(([, notice]) => !tasks.some((task) => bearsOut(task, notice)));
    const keys = untrue.map(([key]) => key);
    for (const key of keys) this.#open.delete(key);
    return keys;
  }
}

function pointerOf(notice: SessionNotice): TaskPointer {
  return { root: notice.project_root, name: notice.task };
}

function bearsOut(task: TaskSummary, notice: SessionNotice): boolean {
  if (!pointsAt(pointerOf(notice), task)) return false;
  const isAboutAttention = isLive(notice.status) && notice.attention !== null;
  return isAboutAttention ? task.attention === notice.attention : task.status === notice.status;
}

function describeAlert(notice: SessionNotice): EventWords {
  const task = pointerOf(notice);
  const { what, detail } = describeNotice(notice);
  // A command needs the name, which a title takes the place of.
  const place = ownTitle(task.name, notice.title) ? `Task ${escapeControls(task.name)}, in` : 'In';
  return {
    title: `${labelOf(task.name, notice.title)} in ${repositoryName(task.root)} ${what}`,
    body: `${detail} ${place} ${escapeControls(task.root)}.`,
    destination: { view: 'tasks', task },
    isRoutine: notice.status !== 'failed',
  };
}

function describeNotice(notice: SessionNotice): { what: string; detail: string } {
  const { status, attention, exit_code: code } = notice;
  if (!isLive(status)) {
    const exit = code ? `It exited with code ${code}. ` : '';
    return { what: `has ${status}`, detail: `${exit}Its files are as the agent left them.` };
  }
  if (attention === null) return { what: 'has gone quiet', detail: 'It may be waiting for you.' };
  const detail = attention === 'done' ? 'Review its changes, or reply.' : 'Its agent has asked for you.';
  return { what: ATTENTION_PHRASES[attention], detail };
}
