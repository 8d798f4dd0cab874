import { describeAgent, STAND_IN_AGENT } from '../../../../contract/tasks/agents.ts';
import { nameOf, type TaskBrief } from '../../../../contract/tasks/tasks.ts';
import { THIS_PROCESS } from '../../../../features/tasks/client/connection.ts';
import { configOf } from '../../../../features/tasks/config.ts';
import { defaultBranch } from '../../../../features/tasks/git/branches.ts';
import { Git } from '../../../../features/tasks/git/git.ts';
import { gitFolderOf, type Repository } from '../../../../features/tasks/git/repository.ts';
import { agencyPath } from '../../../../features/tasks/layout.ts';
import { defaultAgent, homeForNewTasks } from '../../../../features/tasks/lifecycle/create.ts';
import { initHome } from '../../../../features/tasks/lifecycle/init.ts';
import { openRepository } from '../../../../features/tasks/lifecycle/known-projects.ts';
import { addTask } from '../../../../features/tasks/operations/new.ts';
import { startTask } from '../../../../features/tasks/operations/start.ts';
import { refusal } from '../../../../features/tasks/refusals/refusal.ts';
import { usageError } from '../../command-result.ts';
import type { OutputFlags } from '../../render/page.ts';
import { action, changedTo, oneLine, printNotes } from './action.ts';
import { folderOf, type RepoFlag } from './operand.ts';
import { readPromptFile } from './prompt-file.ts';

interface NewFlags extends RepoFlag, OutputFlags {
  title?: string;
  baseBranch?: string;
  label?: string[];
  agent?: string;
  prompt?: string;
  promptFile?: string;
}

export const init = action('init', async (flags: RepoFlag) => {
  const repository = openRepository(folderOf(flags));
  const home = homeForNewTasks(repository);
  initHome(repository, home);
  return oneLine(`initialized .agency at ${agencyPath(home)}`, { path: agencyPath(home) }, true);
});

export const create = action('new', async (flags: NewFlags, slug, ...agentFlags) => {
  refuseStrayWords(agentFlags);
  const repository = openRepository(folderOf(flags));
  const agent = flags.agent ?? configOf(repository).default_agent ?? STAND_IN_AGENT;
  const task = await makeTask(repository, slug, { ...flags, agent, agentFlags });
  const hasPrompt = (flags.prompt ?? flags.promptFile) !== undefined;
  const isLostOnShell = hasPrompt && agent === STAND_IN_AGENT && flags.agent === undefined;
  const notes = isLostOnShell
    ? [
        `Its agent is ${describeAgent(agent)}, which does nothing with the prompt. Choose another with: honk agency edit ${slug}`,
      ]
    : [];
  return oneLine(`${task.id} ${task.slug} ${task.title}`, { ...task, notes }, true);
});

export const run = action('run', async (flags: NewFlags, slug, ...agentFlags) => {
  refuseStrayWords(agentFlags);
  const repository = openRepository(folderOf(flags));
  const agent = flags.agent ?? defaultAgent(configOf(repository), process.env);
  if (agent === null) throw refusal('noAgentInstalled');
  const task = await makeTask(repository, slug, { ...flags, agent, agentFlags });
  const address = { project_root: repository.current, task: { id: task.id, slug } };
  const outcome = await startTask.run(address, THIS_PROCESS).catch((error: unknown) => {
    // Another `run` would find the slug taken.
    if (error instanceof Error) {
      error.message += `. The task was made, so next time use: honk agency start ${nameOf(task)}`;
    }
    throw error;
  });
  if (flags.json || !process.stdin.isTTY || !process.stdout.isTTY) return changedTo(outcome);

  process.stdout.write(`${changedTo(outcome).summary}\n`);
  printNotes(outcome.notes);
  // `new` and `init` share this file, and have no use for the WebSocket client.
  const { attachAfterStart } = await import('./attach.ts');
  return attachAfterStart(flags, nameOf(task));
});

async function makeTask(
  repository: Repository,
  slug: string,
  flags: NewFlags & { agent: string; agentFlags: string[] },
): Promise<TaskBrief> {
  gitFolderOf(repository);
  const body = flags.promptFile === undefined ? flags.prompt : await readPromptFile(flags.promptFile);
  const params = {
    project_root: repository.current,
    slug,
    title: flags.title ?? slug,
    base_branch: flags.baseBranch ?? (await defaultBranch(new Git(repository.root))),
    labels: flags.label ?? [],
    agent: flags.agent,
    body,
    agent_args: flags.agentFlags,
  };
  return addTask.run(params, THIS_PROCESS);
}

/** Stray words are far more often a prompt or a title that lacks its quotes than flags for the agent. */
function refuseStrayWords(agentFlags: string[]): void {
  const dashes = process.argv.indexOf('--');
  const countAfterDashes = dashes < 0 ? 0 : process.argv.length - dashes - 1;
  if (agentFlags.length <= countAfterDashes) return;
  throw usageError(
    `too many arguments: ${agentFlags[0]}. Put a prompt in quotes after --prompt, and the agent’s own flags after --`,
  );
}
