import { nothing, type Operation } from '../../src-main/core/operations/operation.ts';
import * as operations from '../../src-main/features/tasks/operations.ts';
import { GROUPS } from '../../src-main/features/tasks/refusals/messages.ts';
import { code, explained, table } from './markdown.ts';
import { shapeOf } from './shape.ts';

const METHODS = {
  'daemon.status': 'The handshake.',
  'daemon.shutdown': 'Stops every task, and then the host.',
  'task.new': 'Makes a task as a draft. `body` is its prompt.',
  'task.update': 'Changes a task’s prompt, title, agent or base.',
  'task.status': 'Lists a repository’s tasks, and the task files that cannot be read.',
  'task.start':
    'Starts or resumes the agent. `fresh` begins a new conversation; `again` starts a merged task.',
  'task.stop': 'Stops the agent. `force` allows SIGKILL, and `leftovers` ends what it left running.',
  'task.restart': 'Stops and starts a task, named by `project_root` and `task`, or by its agent’s `pid`.',
  'task.leftovers': 'What a task has left running and, while it runs, might leave.',
  'task.screen': 'Its screen and history, or null.',
  'task.hook': 'Reports an agent’s event, as `honk agency hook` does.',
  'task.send': 'Gives the agent its next prompt. With `has_quotes`, a shell runs none of the text.',
  'task.wait': 'Waits until the tasks, or with `any` one of them, reach a state in `until`.',
  'task.shell': 'Opens a shell in the worktree, for `pty.attach` with `shell`.',
  'task.environment': 'The folder and variables for a command in the task.',
  'task.commit': 'Commits all its work.',
  'task.sync': 'Merges the base into the task, or rebases the task onto it.',
  'task.discard': 'Puts one file back as it was where the task left its base.',
  'task.undo_discard': 'Undoes that, given its `undo`.',
  'task.merge_preview': 'Tries a merge without changing anything.',
  'task.merge': 'Merges it. `tip`, from a preview, is the only work that may be merged.',
  'merge.progress': 'The state and output of each step of the merge with that `progress_id`.',
  'merge.cancel': 'Cancels that merge. The result says whether there is one.',
  'task.risks': 'What speaks against removing it.',
  'task.remove':
    'Removes it. `accepted` lists the risks beyond which `force` does not go, and keeps every file.',
  'task.restore': 'Brings back a removed task.',
  'pty.attach':
    'Takes the keyboard. `inside` is the worktree of the caller’s own task. After 10 s of silence another client may take its place.',
  'pty.read': 'Reads output, beginning with a repaint.',
  'pty.input': 'Types.',
  'pty.resize': 'Sets the terminal’s size.',
  'pty.detach': 'Gives the keyboard back.',
  'host.projects': 'Each known repository, with its tasks and those that were removed.',
  'host.running': 'The tasks that have an agent.',
  'host.usage': 'Each task’s memory, ports and leftovers, by its worktree.',
  'host.changes': 'Answers once something has changed since the revision `after`.',
  'host.recover': 'Resumes the tasks that were running when a host went down.',
  'host.leave_stopped': 'Has those tasks no longer count as interrupted.',
  'host.listen': 'Has the host listen on one more socket.',
};

const CAUSES: Record<keyof typeof GROUPS, string> = {
  file: 'A file cannot be read or written',
  notFound: 'There is no such task',
  repository: 'git failed',
  baseBranch: 'There is no such base branch',
  transition: 'The task’s status does not allow it',
  wouldLoseWork: 'Removing it would lose work',
  spawn: 'The agent cannot be started',
  leftovers: 'The agent has stopped, and left processes running',
  merge: 'The task was not merged',
  finishing: 'A commit, a sync or a discard was refused',
  attach: 'The task is not running, or is attached',
  read: 'A read on an invalid attachment',
  input: 'Input to an invalid attachment',
  resize: 'A resize of an invalid attachment',
  steering: 'A prompt was not sent',
  params: 'The params are wrong',
  connection: 'The command could not use the host',
};

export function hostMethods(): string {
  const entries = Object.values<Operation & { method?: string }>(operations);
  const byMethod = new Map(entries.flatMap((entry) => (entry.method ? [[entry.method, entry]] : [])));
  const sections = explained([...byMethod.keys()], METHODS).map(([method, purpose]) => {
    const { request, response } = byMethod.get(method) as Operation;
    const params = request === nothing ? 'none' : code(shapeOf(request, 'input'));
    return `### ${method}\n\n${purpose}\n\n- Params: ${params}\n- Result: ${code(shapeOf(response, 'output'))}`;
  });
  return sections.join('\n\n');
}

export function hostErrors(): string {
  const rows = Object.entries(CAUSES).map(([name, cause]) => {
    const group = GROUPS[name as keyof typeof GROUPS];
    return [String(group.code ?? 'none'), cause, Object.keys(group.messages).map(code).join(', ')];
  });
  return table(['Code', 'Cause', 'Kinds'], rows);
}
