import { nameFiles } from '../../../contract/tasks/changes.ts';
import type { TaskStatus } from '../../../contract/tasks/tasks.ts';
import { describePorts, plural } from '../../../contract/text/quantities.ts';

/** Enough to recognise them by, in a message of a line or two. */
const MAX_LEFTOVERS_NAMED = 10;

export const NO_IDENTITY = 'git does not know who commits. Set user.name and user.email with git config';

/** Some of the facts that a refusal can carry. A name means the same in every refusal. */
export type Facts<Name extends keyof AllFacts> = Pick<AllFacts, Name>;

interface AllFacts {
  /** As `1-fix-login`. */
  task: string;
  status: TaskStatus;
  branch: string;
  base: string;
  worktree: string;
  folder: string;
  file: string;
  files: string[];
  /** An agent's program, or a git command such as `git merge`. */
  program: string;
  pid: number;
  /** What the user typed. */
  name: string;
  choices: string[];
  count: number;
  /** The message of the error behind this one. */
  cause: string;
  /** The tasks that could not be stopped. */
  failures: Facts<'task' | 'folder' | 'cause'>[];
  leftovers: { pid: number; command: string; ports: number[]; obstacle: string | null }[];
  /** As `task.risks` gives them. */
  risks: string[];
  /** A git command that has stopped half-way. With none, `git stash pop` has left conflicts. */
  openWork: { folder: string; command: string | null; conflicts: string[] };
}

/** As "2 leftovers of the task still run: PID 12 (vite) on port 5173; PID 13 (esbuild)". */
export function describeLeftovers({ leftovers }: Facts<'leftovers'>): string {
  const names = leftovers.slice(0, MAX_LEFTOVERS_NAMED).map(({ pid, command, ports, obstacle }) => {
    const where = ports.length > 0 ? ` on ${describePorts(ports)}` : '';
    const why = obstacle ? `, which Honk leaves since ${obstacle}` : '';
    return `PID ${pid} (${command})${where}${why}`;
  });
  if (leftovers.length > names.length) names.push(`and ${leftovers.length - names.length} more`);
  const verb = leftovers.length === 1 ? 'runs' : 'run';
  return `${plural(leftovers.length, 'leftover')} of the task still ${verb}: ${names.join('; ')}`;
}

export function describeShortage({ free, needed }: { free: number; needed: number }): string {
  if (free === 0) return 'every terminal that this computer allows is in use';
  return `only ${plural(free, 'more terminal')} can be opened, and starting a task takes ${needed}`;
}

/** `means` is what ends them, such as a command. It is named only if it would end one. */
export function howToEnd({ leftovers }: Facts<'leftovers'>, means: string): string {
  const them = leftovers.length === 1 ? 'it' : 'them';
  const canEndAny = leftovers.some(({ obstacle }) => obstacle === null);
  return canEndAny ? `End ${them} with ${means}` : `End ${them} yourself`;
}

export function describeOpenWork({ openWork: { folder, command, conflicts } }: Facts<'openWork'>): string {
  if (!command) {
    return `${folder} has unresolved conflicts in ${nameFiles(conflicts)}. Resolve them, and git add those files`;
  }
  const unfinished = `a ${command === 'am' ? 'git am' : command} is unfinished in ${folder}`;
  const undo = `or undo it there with git ${command} --abort`;
  if (conflicts.length === 0) return `${unfinished}. Finish it, ${undo}`;
  return `${unfinished}, with conflicts in ${nameFiles(conflicts)}. Resolve them and finish it, ${undo}`;
}

export function describeForeignCommits({ name, count }: Facts<'name' | 'count'>): string {
  return `its worktree is on ${name || 'no branch'}, with ${plural(count, 'commit')} that git has no record of this task making`;
}

export function describeLock({ file }: Facts<'file'>): string {
  return `git is locked by ${file}. If no git is running, delete that file, and try again`;
}
