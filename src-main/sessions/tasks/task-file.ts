import { existsSync, readdirSync } from 'node:fs';
import path from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { parseDocument, stringify, type Document } from 'yaml';
import * as z from 'zod';
import { type newTaskParams, type TaskAddress } from '../../contract/sessions/requests.ts';
import { TASK_STATUSES, type TaskStatus } from '../../contract/sessions/tasks.ts';
import { FileProblem, MAX_FILE_BYTES, readTextFile, validateFile } from '../../settings/toml-file.ts';
import { refusal } from '../errors.ts';
import { agencyPath, nameOf, type TaskName } from '../layout.ts';

/** A new file must stay readable when "draft" becomes a longer status. */
const ROOM_TO_GROW_BYTES = 100;
const FILE_NAME = /^(\d{1,15})-([A-Za-z0-9-]+)\.md$/;
const FRONT_MATTER = /^\s*---[ \t]*\r?\n(.*?\n)---[ \t]*(?=\r?\n|$)(.*)$/s;
// Every scalar is text, so that a title of 2024 or a branch named 1.10 stays as it was typed.
const YAML_OPTIONS = { schema: 'failsafe', logLevel: 'silent' } as const;

const text = z.string({ error: 'text' });
const fieldsSchema = z.object(
  {
    title: text,
    base_branch: text,
    agent: text,
    status: text.toLowerCase().pipe(z.enum(TASK_STATUSES, { error: `one of ${TASK_STATUSES.join(', ')}` })),
  },
  { error: 'lines of "key: value"' },
);

export interface TaskFile extends TaskName {
  file: string;
}
export type Task = TaskFile & z.infer<typeof fieldsSchema>;

/** By id. `strays` are Markdown files whose names are no task's. */
export function listTaskFiles(root: string): { files: TaskFile[]; strays: string[] } {
  const folder = agencyPath(root, 'tasks');
  const names = existsSync(folder)
    ? readdirSync(folder).filter((name) => name.endsWith('.md') && !name.startsWith('.'))
    : [];
  const files = names.flatMap((name) => {
    const [, id, slug] = FILE_NAME.exec(name) ?? [];
    return slug ? [{ id: Number(id), slug, file: path.join(folder, name) }] : [];
  });
  const strays = names.filter((name) => !FILE_NAME.test(name)).map((name) => path.join(folder, name));
  return { files: files.sort((a, b) => a.id - b.id), strays };
}

export function isNamedBy(task: TaskName, { id, slug }: TaskAddress['task']): boolean {
  return task.id === (id ?? task.id) && task.slug === (slug ?? task.slug);
}

export function findTaskFile(root: string, ref: TaskAddress['task']): TaskFile {
  const matches = listTaskFiles(root).files.filter((each) => isNamedBy(each, ref));
  if (matches.length > 1) {
    throw refusal('params', `more than one task matches: ${matches.map(nameOf).join(', ')}`);
  }
  if (!matches[0]) throw refusal('taskNotFound', 'task not found');
  return matches[0];
}

export function readTask(taskFile: TaskFile): Task {
  const { document } = parse(taskFile.file);
  return { ...taskFile, ...validateFile(taskFile.file, fieldsSchema, document.toJS()) };
}

export function createTask(root: string, params: z.infer<typeof newTaskParams>): Task {
  const { slug, title, base_branch, labels, agent, body } = params;
  const id = (listTaskFiles(root).files.at(-1)?.id ?? 0) + 1;
  const file = agencyPath(root, 'tasks', `${nameOf({ id, slug })}.md`);
  const fields = {
    title,
    base_branch,
    status: 'draft',
    labels,
    created_at: new Date().toISOString(),
    agent,
    session_id: null,
  } as const;
  const content = `---\n${stringify(fields)}---\n\n${body ?? ''}`;
  if (Buffer.byteLength(content) > MAX_FILE_BYTES - ROOM_TO_GROW_BYTES) {
    throw refusal('params', 'the task would be larger than the limit of 1 MiB');
  }
  writeFileAtomic.sync(file, content);
  return { id, slug, file, ...fields };
}

/** Reads the file again first, so that edits made meanwhile, comments and unknown keys all survive. */
export function writeStatus({ file }: TaskFile, status: TaskStatus): void {
  const { document, rest } = parse(file);
  document.set('status', status);
  writeFileAtomic.sync(file, `---\n${document.toString({ lineWidth: 0 })}---${rest}`);
}

function parse(file: string): { document: Document; rest: string } {
  const [, yaml, rest = ''] = FRONT_MATTER.exec(readTextFile(file) ?? '') ?? [];
  if (yaml === undefined) {
    throw new FileProblem(file, 'it must begin with front matter between two lines of ---');
  }
  const document = parseDocument(yaml, YAML_OPTIONS);
  const [error] = document.errors;
  if (error) {
    throw new FileProblem(file, `in the front matter, ${error.message.split('\n')[0]?.replace(/:$/, '')}`);
  }
  return { document, rest };
}
