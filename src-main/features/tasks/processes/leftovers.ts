import { existsSync } from 'node:fs';
import { setTimeout as delay } from 'node:timers/promises';
import { refsOf } from '../../../contract/processes/process.ts';
import { survivorsOf } from '../../../contract/remedies/requests.ts';
import type { Result } from '../../../contract/remedies/result.ts';
import { describeResult } from '../../../contract/remedies/wording.ts';
import type { LeftoverService, TaskLeftover } from '../../../contract/tasks/leftovers.ts';
import { worktreeOf } from '../layout.ts';
import { readRecord } from '../lifecycle/record.ts';
import type { Task } from '../lifecycle/task.ts';
import type { Facts } from '../refusals/facts.ts';

/** An agent's children get this long to notice that it has gone. */
const GRACE_MS = 3000;
/** Most go at once, and a scan is not free. */
const LOOK_AGAIN_MS = 200;
/** Enough to recognise a process by, in a message that names several. */
const MAX_COMMAND_LENGTH = 60;

/** What one request wants done about a task's leftovers. */
export interface Wish {
  /** It asked, so neither it nor its ancestors count. */
  callerPid?: number | null;
  ends?: boolean | null;
  /** SIGKILL follows for what survives. */
  force?: boolean | null;
}

/** What a task's agent started and left behind, as one request deals with it. */
export class TaskLeftovers {
  /** A sentence for each time that some were ended. */
  readonly notes: string[] = [];
  readonly #service: LeftoverService;
  readonly #task: Task;
  readonly #wish: Wish;

  constructor(service: LeftoverService, task: Task, wish: Wish = {}) {
    this.#service = service;
    this.#task = task;
    this.#wish = wish;
  }

  get isToEnd(): boolean {
    return Boolean(this.#wish.ends);
  }

  find(): Promise<TaskLeftover[]> {
    return this.#service.find(foldersOf(this.#task), this.#wish.callerPid ?? process.pid);
  }

  /** Those that would still be there after this request has done as it wishes. */
  async staying(): Promise<TaskLeftover[]> {
    const all = await this.find();
    return this.isToEnd ? all.filter(({ obstacle }) => obstacle !== null) : all;
  }

  /** For just after the agent has gone. Gives them time to follow it, and then goes on as `tidy` does. */
  async settle(): Promise<TaskLeftover[]> {
    const deadline = performance.now() + GRACE_MS;
    while (performance.now() < deadline) {
      const found = await this.find();
      if (withoutKept(found).length === 0) return found;
      await delay(LOOK_AGAIN_MS);
    }
    return this.tidy();
  }

  /** Ends the tool servers that are proved stranded, and the rest if that is wished. Returns what still lives. */
  async tidy(): Promise<TaskLeftover[]> {
    const found = await this.find();
    const states = this.isToEnd ? ['clean', 'manual'] : ['clean'];
    const targets = found.filter(({ state }) => states.includes(state));
    if (targets.length === 0) return found;

    const result = await this.#service.end(refsOf(targets), this.isToEnd ? 'all' : 'clean');
    this.#note(result);
    const survivors = survivorsOf(result).flatMap((each) =>
      'members' in each ? (each.survivors ?? []) : [],
    );
    const isForced = this.isToEnd && this.#wish.force && survivors.length > 0;
    if (isForced) this.#note(await this.#service.end(refsOf(survivors), 'force'));
    return withRefusals(await this.find(), result);
  }

  #note(result: Result): void {
    if (result.attempts.some(({ success }) => success)) this.notes.push(`${describeResult(result)}.`);
  }
}

/** A person keeps these, or runs them, so they hold up no stop and no merge. A removal would take their folder. */
export function withoutKept(leftovers: TaskLeftover[]): TaskLeftover[] {
  return leftovers.filter(({ state }) => state !== 'kept' && state !== 'visit');
}

export function leftoverFacts(
  leftovers: TaskLeftover[],
  field: 'command' | 'command_outline' = 'command',
): Facts<'leftovers'> {
  const shortened = (text: string): string =>
    text.length > MAX_COMMAND_LENGTH ? `${text.slice(0, MAX_COMMAND_LENGTH)}…` : text;
  return {
    leftovers: leftovers.map(({ pid, ports, obstacle, [field]: command }) => ({
      pid,
      command: shortened(command),
      ports,
      obstacle,
    })),
  };
}

/** The executor has its own reasons, such as a debugger, or an audit trail that cannot be written. */
function withRefusals(leftovers: TaskLeftover[], { skipped }: Result): TaskLeftover[] {
  return leftovers.map((each) => {
    const refusal = skipped.find(({ pid }) => pid === each.pid);
    return refusal ? { ...each, obstacle: refusal.reason } : each;
  });
}

/** After a move, its processes still name the old place. After a copy, those are the original's. */
function foldersOf(task: Task): string[] {
  const startedIn = readRecord(task).run?.worktree;
  return startedIn && !existsSync(startedIn) ? [worktreeOf(task), startedIn] : [worktreeOf(task)];
}
