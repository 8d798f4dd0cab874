import { AGENT_MARKS } from '../../core/processes/details.ts';
import { branchOf, worktreeOf, type TaskPlace } from './layout.ts';

const TASK_VARIABLE =
  /^AGENCY_(TASK|TASK_ID|TASK_SLUG|WORKTREE_PATH|BASE_BRANCH|BRANCH_NAME|AGENT|PORT|VISITOR)$/;

/** `{port}`, or `{port+1}` up to the last of the ten. */
const PORT_PLACEHOLDER = /\{port(?:\+(\d))?\}/g;

export interface TaskFacts {
  prompt: string;
  port: number;
  /** `[worktree] env` */
  added?: Record<string, string | number | boolean>;
}

/** What tells an agent, its set-up and its hooks which task they work for. */
export function taskVariables(
  task: TaskPlace & { base_branch: string; agent: string },
  { prompt, port, added = {} }: TaskFacts,
): Record<string, string> {
  const withPort = (text: string): string =>
    text.replaceAll(PORT_PLACEHOLDER, (_placeholder, offset = '0') => String(port + Number(offset)));
  const fromSettings = Object.entries(added).map(([name, value]) => [name, withPort(String(value))]);
  return {
    ...Object.fromEntries(fromSettings),
    AGENCY_PORT: String(port),
    AGENCY_TASK: prompt,
    AGENCY_TASK_ID: String(task.id),
    AGENCY_TASK_SLUG: task.slug,
    AGENCY_WORKTREE_PATH: worktreeOf(task),
    AGENCY_BASE_BRANCH: task.base_branch,
    AGENCY_BRANCH_NAME: branchOf(task),
    AGENCY_AGENT: task.agent,
  };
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
