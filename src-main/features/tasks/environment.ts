import { AGENT_MARKS } from '../../core/processes/details.ts';
import { branchOf, worktreeOf, type TaskPlace } from './layout.ts';

const TASK_VARIABLE =
  /^AGENCY_(TASK|TASK_ID|TASK_SLUG|WORKTREE_PATH|BASE_BRANCH|BRANCH_NAME|AGENT|PORT|VISITOR)$/;

/** `$NAME` or `${NAME}`, and `{port}` or `{port+1}`. */
const PLACEHOLDER = /\$(?:\{(\w+)\}|(\w+))|\{ *port *(?:\+ *(\d+) *)?\}/gi;
export const PORTS_PER_TASK = 10;

export interface TaskFacts {
  prompt: string;
  port: number;
  /** What `$NAME` can stand for, beside the task's own variables. */
  inherited: NodeJS.ProcessEnv;
  /** `[worktree] env` */
  added?: Record<string, string | number | boolean>;
}

/** What tells an agent, its set-up and its hooks which task they work for. */
export function taskVariables(
  task: TaskPlace & { base_branch: string; agent: string },
  { prompt, port, inherited, added = {} }: TaskFacts,
): Record<string, string> {
  const own = {
    AGENCY_PORT: String(port),
    AGENCY_TASK: prompt,
    AGENCY_TASK_ID: String(task.id),
    AGENCY_TASK_SLUG: task.slug,
    AGENCY_WORKTREE_PATH: worktreeOf(task),
    AGENCY_BASE_BRANCH: task.base_branch,
    AGENCY_BRANCH_NAME: branchOf(task),
    AGENCY_AGENT: task.agent,
  };
  const fromSettings: Record<string, string> = {};
  for (const [name, value] of Object.entries(added)) {
    fromSettings[name] = filledIn(String(value), port, { ...inherited, ...fromSettings, ...own });
  }
  return { ...fromSettings, ...own };
}

export function staysAmongOwnPorts(text: string): boolean {
  return [...text.matchAll(PLACEHOLDER)].every(([, , , offset = '0']) => Number(offset) < PORTS_PER_TASK);
}

/** A name that is no variable stays as it is, since a password may have a `$` in it. */
function filledIn(text: string, port: number, variables: NodeJS.ProcessEnv): string {
  return text.replaceAll(PLACEHOLDER, (whole, braced?: string, bare?: string, offset = '0') => {
    const name = braced ?? bare;
    if (name === undefined) return String(port + Number(offset));
    return (Object.hasOwn(variables, name) ? variables[name] : undefined) ?? whole;
  });
}

/** An agent may call Honk, and what Honk then starts must not pass for a process of that agent's task. */
export function outsideAnyTask(env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  const inherited = Object.keys(env).filter((name) => TASK_VARIABLE.test(name));
  return { ...env, ...Object.fromEntries(inherited.map((name) => [name, undefined])) };
}

/** An agent may start a task, and what the task then leaves must not pass for that agent's. */
export function withoutAgentMarks(env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  return Object.fromEntries(Object.entries(env).filter(([name]) => !AGENT_MARKS.includes(name)));
}
