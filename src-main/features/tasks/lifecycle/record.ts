import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, rmSync } from 'node:fs';
import path from 'node:path';
import * as z from 'zod';
import { attentionSchema, nameOf, statusSchema } from '../../../contract/tasks/tasks.ts';
import { stillSchema, type Still } from '../../../contract/tasks/terminal.ts';
import { namesIn, readJson } from '../../../system/files.ts';
import { PRIVATE_FILE, PRIVATE_FOLDER, writeWhole } from '../../../system/whole-file.ts';
import { gitFolderOf } from '../git/repository.ts';
import type { Task } from './task.ts';

// What Honk knows of a task and no person edits. It is kept in the repository's own folder, so that it
// moves with the repository, serves every checkout, and never shows in `git status`.

/** Enough to tell apart the few tasks that ever share a name. */
const HASH_LENGTH = 8;

export const recordSchema = z.looseObject({
  /** Its latest start. */
  run: z
    .object({
      id: z.string(),
      worktree: z.string(),
      status: statusSchema,
      exit_code: z.int().nullable(),
      attention: attentionSchema,
    })
    .optional(),
  conversation: z
    .object({
      id: z.string(),
      agent: z.string(),
      awaited_setup: z.boolean(),
      died_at_start: z.boolean(),
      prompt_hash: z.string().optional(),
    })
    .optional(),
  /** Its agent was running when its host was stopped. A host that is killed leaves `run` as running. */
  interrupted: z.boolean().optional(),
  /** The first of its ten ports. */
  port: z.int().optional(),
  /** Where it left its base, for when git can no longer tell. */
  base_commit: z.string().optional(),
  /** Set while its worktree is being made. `new_branch_at` is null when the branch was there before. */
  making: z.object({ new_branch_at: z.string().nullable() }).optional(),
  /** Set while its merge is being checked out. */
  merging: z
    .object({
      checkout: z.string(),
      from: z.string(),
      to: z.string(),
      tip: z.string().optional(),
      has_own_index: z.boolean().optional(),
    })
    .optional(),
  /** Set while its base is being brought into it. */
  syncing: z
    .object({
      /** Its branch, and where that was. */
      ref: z.string(),
      head: z.string(),
      /** The commit that has its uncommitted edits too. With `is_carried`, that commit is dropped afterwards. */
      work: z.string(),
      is_carried: z.boolean(),
      /** A hidden commit with what was staged. */
      staged: z.string().optional(),
      base: z.string(),
      /** Its commit that was squashed into the base. */
      squashed: z.string().optional(),
      is_rebase: z.boolean(),
      /** The files as git left them at a conflict. Without this, git is at work or was cut short. */
      stopped_at: z.string().optional(),
      /** A kept commit with the conflict as it was settled. */
      settled: z.string().optional(),
    })
    .optional(),
  /** Its latest merge: the task's commit, and the base's that then had it. Git keeps no trace of a squash. */
  merged: z.object({ tip: z.string(), into: z.string() }).optional(),
  /** A removed task keeps this much, so that its id stays taken, and copies in other checkouts stay hidden. */
  removed_from: z.string().optional(),
});
export type TaskRecord = z.infer<typeof recordSchema>;

export function readRecord(task: Task): TaskRecord {
  return readPart(task, 'json', recordSchema) ?? {};
}

export function updateRecord(task: Task, changes: TaskRecord): void {
  write(task, 'json', { version: 1, ...readRecord(task), ...changes });
}

export function replaceRecord(task: Task, record: TaskRecord): void {
  write(task, 'json', { version: 1, ...record });
}

export function markRemoved(task: Task): void {
  replaceRecord(task, { removed_from: task.home });
  rmSync(setupMarkOf(task), { force: true });
}

export function readLastScreen(task: Task): Still | null {
  return readPart(task, 'screen.json', stillSchema);
}

export function writeLastScreen(task: Task, screen: Still, { flush = true } = {}): void {
  write(task, 'screen.json', screen, flush);
}

export function forgetLastScreen(task: Task): void {
  rmSync(lastScreenFileOf(task), { force: true });
}

export function lastScreenFileOf(task: Task): string {
  return fileOf(task, 'screen.json');
}

/** A file of its own, since the shell that ran the set-up makes it. */
export function setupMarkOf(task: Task): string {
  return fileOf(task, 'setup');
}

/** Each begins with a task's id. */
export function recordNames(gitFolder: string): string[] {
  return namesIn(path.join(gitFolder, 'agency'));
}

/** A name that no other task of the repository has, or ever had. */
export function keyOf(task: Task): string {
  const birth = createHash('sha256').update(task.created_at).digest('hex').slice(0, HASH_LENGTH);
  return `${nameOf(task)}.${birth}`;
}

function fileOf(task: Task, ending: string): string {
  return path.join(gitFolderOf(task.repository), 'agency', `${keyOf(task)}.${ending}`);
}

function readPart<Value>(task: Task, ending: string, schema: z.ZodType<Value>): Value | null {
  return task.repository.gitFolder ? readJson(fileOf(task, ending), schema) : null;
}

function write(task: Task, ending: string, content: object, flush = true): void {
  const file = fileOf(task, ending);
  // Not recursive, which would bring back the folder of a repository that has moved.
  if (!existsSync(path.dirname(file))) mkdirSync(path.dirname(file), PRIVATE_FOLDER);
  writeWhole(file, `${JSON.stringify(content)}\n`, { mode: PRIVATE_FILE, flush });
}
