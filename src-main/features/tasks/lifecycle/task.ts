import { existsSync, statSync } from 'node:fs';
import path from 'node:path';
import { parseDocument, stringify, type Document } from 'yaml';
import * as z from 'zod';
import type { NewTaskParams, TaskAddress } from '../../../contract/tasks/requests.ts';
import { TASK_STATUSES, type TaskBrief, type TaskStatus } from '../../../contract/tasks/tasks.ts';
import { FileProblem, MAX_FILE_BYTES, readTextFile, validateFile } from '../../../settings/toml-file.ts';
import { namesIn } from '../../../system/files.ts';
import { ifPossible } from '../../../system/log.ts';
import { writeWhole } from '../../../system/whole-file.ts';
import { Git } from '../git/git.ts';
import type { Repository } from '../git/repository.ts';
import { agencyPath, taskFileOf, type TaskName, type TaskPlace } from '../layout.ts';
import { refusal } from '../refusals/refusal.ts';
import { StampedCache } from './stamped-cache.ts';

export interface Task extends TaskFile, TaskFields {
  repository: Repository;
}

/** An address that fits no other task. */
export interface ExactAddress extends TaskAddress {
  task: TaskName;
}

/** Git in the checkout that holds the task. `env` is the caller's, which git's hooks may need. */
export function gitFor({ home }: Task, env?: NodeJS.ProcessEnv): Git {
  return new Git(home, env);
}

export function briefOf({ id, slug, title }: Task, status: TaskStatus): TaskBrief {
  return { id, slug, title, status };
}

export function addressOfTask({ id, slug, home }: TaskPlace): ExactAddress {
  return { project_root: home, task: { id, slug } };
}

/** A new file must stay readable when "draft" becomes a longer status. */
const ROOM_TO_GROW_BYTES = 100;
const FILE_NAME = /^(\d{1,15})-([A-Za-z0-9-]+)\.md$/;
const FRONT_MATTER = /^\s*---[ \t]*\r?\n(.*?\n)---[ \t]*(?=\r?\n|$)(.*)$/s;
// Every scalar is text, so that a title of 2024 or a branch named 1.10 stays as it was typed.
const YAML_OPTIONS = { schema: 'failsafe', logLevel: 'silent', prettyErrors: false } as const;

const text = z.string({ error: 'text' });
const ARGUMENTS = 'a list such as ["--model", "opus"]';
// A key with nothing after it reads as empty text.
const agentArguments = z.preprocess(
  (value) => (value === '' || value === 'null' ? [] : value),
  z.array(z.string({ error: ARGUMENTS }), { error: ARGUMENTS }),
);
const fieldsSchema = z.object(
  {
    title: text,
    base_branch: text,
    agent: text,
    status: text.toLowerCase().pipe(z.enum(TASK_STATUSES, { error: `one of ${TASK_STATUSES.join(', ')}` })),
    created_at: text.catch(''),
    agent_args: agentArguments.optional(),
  },
  { error: 'lines of "key: value"' },
);
export type TaskFields = z.infer<typeof fieldsSchema>;

export interface TaskFile extends TaskPlace {
  file: string;
}

/** YAML is slow to read. */
const cache = new StampedCache<TaskFields>();

/** `strays` are Markdown files whose names are no task's. */
export function listTaskFiles(home: string): { files: TaskFile[]; strays: string[] } {
  const folder = agencyPath(home, 'tasks');
  const names = namesIn(folder).filter((name) => name.endsWith('.md') && !name.startsWith('.'));
  const files = names.flatMap((name) => {
    const [, id, slug] = FILE_NAME.exec(name) ?? [];
    return slug ? [{ id: Number(id), slug, home, file: path.join(folder, name) }] : [];
  });
  const strays = names.filter((name) => !FILE_NAME.test(name)).map((name) => path.join(folder, name));
  return { files, strays };
}

/** The tasks that have a worktree in this home, whether or not they have a file. */
export function listWorktrees(home: string): TaskPlace[] {
  return namesIn(agencyPath(home, 'worktrees')).flatMap((name) => {
    const [, id, slug] = FILE_NAME.exec(`${name}.md`) ?? [];
    return slug ? [{ id: Number(id), slug, home }] : [];
  });
}

export function readFields({ file }: Pick<TaskFile, 'file'>): TaskFields {
  const stats = statSync(file, { throwIfNoEntry: false });
  const stamp = [stats?.ino, stats?.size, stats?.ctimeMs].join(' ');
  return cache.obtain(file, stamp, () => validateFile(file, fieldsSchema, parse(file).document.toJS()));
}

/** Of the task that has this worktree. Undefined when its file is gone, or cannot be read. */
export function titleAt(worktree: string): string | undefined {
  const file = path.join(worktree, '..', '..', 'tasks', `${path.basename(worktree)}.md`);
  return existsSync(file) ? ifPossible(`read ${file}`, () => readFields({ file }).title) : undefined;
}

/** The body, which is all that follows the front matter. */
export function readPrompt({ file }: TaskFile): string {
  return parse(file).rest.trim();
}

export function createTaskFile(place: TaskPlace, params: NewTaskParams): TaskFile & TaskFields {
  const { title, base_branch, labels, agent, body, agent_args } = params;
  const file = taskFileOf(place);
  const fields = {
    title,
    base_branch,
    status: 'draft',
    labels,
    created_at: new Date().toISOString(),
    agent,
    ...(agent_args?.length ? { agent_args } : {}),
    session_id: null,
  } as const;
  const content = `---\n${stringify(fields)}---\n\n${body ?? ''}`;
  if (Buffer.byteLength(content) > MAX_FILE_BYTES - ROOM_TO_GROW_BYTES) throw refusal('taskTooLarge');
  writeWhole(file, content);
  return { ...place, file, ...fields };
}

/** For a task that still runs, and whose own file `git stash` or an editor has taken away. */
export function standInFile({ title, base_branch, created_at, agent }: TaskFields): string {
  return `---\n${stringify({ title, base_branch, status: 'stopped', created_at, agent })}---\n`;
}

export function writeStatus(task: TaskFile, status: TaskStatus): void {
  writeFields(task, { status });
}

/** Reads the file again first, so that edits made meanwhile, comments and unknown keys all survive. */
export function writeFields({ file }: TaskFile, fields: Partial<TaskFields>, body?: string): void {
  const { document, rest } = parse(file);
  const changes = Object.entries(fields).filter(
    ([key, value]) => value !== undefined && value !== document.get(key),
  );
  if (changes.length === 0 && body === undefined) return;
  for (const [key, value] of changes) document.set(key, value);
  const frontMatter = `---\n${document.toString({ lineWidth: 0 })}---`;
  const lineEnd = rest.startsWith('\r\n') ? '\r\n' : '\n';
  const newRest = body === undefined ? rest : `${lineEnd}${lineEnd}${body}`;
  writeWhole(file, `${frontMatter.replace(/\r?\n/g, lineEnd)}${newRest}`);
}

function parse(file: string): { document: Document; rest: string } {
  const content = readTextFile(file);
  if (content === null) throw new FileProblem(file, 'there is no such file');
  const [, yaml, rest = ''] = FRONT_MATTER.exec(content) ?? [];
  if (yaml === undefined) {
    throw new FileProblem(file, 'it must begin with front matter between two lines of ---');
  }
  const document = parseDocument(yaml, YAML_OPTIONS);
  const [error] = document.errors;
  if (error) {
    const line = content.slice(0, content.indexOf(yaml) + error.pos[0]).split('\n').length;
    const remedy = 'Write "key: value", with quotes around a value that has punctuation';
    throw new FileProblem(file, `line ${line} is not valid YAML (${error.message}). ${remedy}`);
  }
  return { document, rest };
}
