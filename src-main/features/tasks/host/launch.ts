import { createHash } from 'node:crypto';
import { promptProblem } from '../../../contract/tasks/requests.ts';
import { commandOf, hasConversation, takesPrompt, type Agent } from '../agents/agents.ts';
import { UNNAMED } from '../agents/integration.ts';
import type { AgencyConfig } from '../config.ts';
import { outsideAnyTask, taskVariables, withoutAgentMarks } from '../environment.ts';
import { worktreeOf } from '../layout.ts';
import { readRecord, type TaskRecord } from '../lifecycle/record.ts';
import { readPrompt, type Task } from '../lifecycle/task.ts';
import { refuseIfMissing, type Launch } from '../terminal/spawn.ts';
import { claimPorts } from '../worktrees/ports.ts';
import { afterSetup, isSetUp } from '../worktrees/setup.ts';

type Conversation = NonNullable<TaskRecord['conversation']>;

export interface LaunchPlan {
  agent: Agent;
  launch: Launch;
  conversation: Conversation;
  resumes: boolean;
  /** The agent gets the prompt as an argument. */
  givesPrompt: boolean;
  runsSetup: boolean;
  notes: string[];
}

interface LaunchOptions {
  agent: Agent;
  config: AgencyConfig;
  env: NodeJS.ProcessEnv;
  fresh: boolean;
}

/** What to run for a task whose worktree is ready: its set-up if that is due, and a first start or a resume. */
export async function planLaunch(task: Task, options: LaunchOptions): Promise<LaunchPlan> {
  const { agent, config, env, fresh } = options;
  const folder = worktreeOf(task);
  const setup = isSetUp(task) ? '' : (config.worktree.setup ?? '');
  const earlier = fresh ? null : await conversationToResume(task, options);
  const { prompt, notes } = promptFor(task, agent);
  const conversation = earlier ?? {
    id: crypto.randomUUID(),
    agent: task.agent,
    awaited_setup: setup !== '',
    died_at_start: false,
    prompt_hash: hashOf(prompt),
  };
  const resumes = earlier !== null;
  const variables = taskVariables(task, {
    prompt,
    port: await claimPorts(task),
    inherited: env,
    added: config.worktree.env,
  });

  const launch = {
    command: commandOf(
      agent,
      { worktree: folder, env, prompt, conversation: conversation.id, resumes },
      task.agent_args,
    ),
    folder,
    env: { ...withoutAgentMarks(outsideAnyTask(env)), ...variables },
  };
  // A program that is given by its path may not exist until the set-up has made it.
  if (setup === '' || !launch.command[0].includes('/')) refuseIfMissing(launch);
  const command = setup === '' ? launch.command : afterSetup(task, setup, launch.command);
  const allNotes = earlier ? notesOnResume(earlier, agent, prompt) : notes;
  const givesPrompt = !resumes && prompt !== '' && takesPrompt(agent);
  const runsSetup = setup !== '';
  return {
    agent,
    launch: { ...launch, command },
    conversation,
    resumes,
    givesPrompt,
    runsSetup,
    notes: allNotes,
  };
}

async function conversationToResume(task: Task, { agent, env }: LaunchOptions): Promise<Conversation | null> {
  const isOnDisk = (id: string): Promise<boolean | null> =>
    hasConversation(agent, { worktree: worktreeOf(task), env, conversation: id });
  const { conversation } = readRecord(task);
  if (!conversation) {
    // A task that was started before Honk recorded conversations has only the agent's own files to go by.
    const hasOne = task.status !== 'draft' && (await isOnDisk(UNNAMED));
    return hasOne ? { id: UNNAMED, agent: task.agent, awaited_setup: false, died_at_start: false } : null;
  }
  if (conversation.agent !== task.agent) return null;
  const neverRan = conversation.awaited_setup && !isSetUp(task);
  if (neverRan) return null;
  const canResume = (await isOnDisk(conversation.id)) ?? !conversation.died_at_start;
  return canResume ? conversation : null;
}

/** A resume passes no prompt, so the person is told when the prompt has changed since the conversation began. */
function notesOnResume({ prompt_hash: given }: Conversation, agent: Agent, prompt: string): string[] {
  if (prompt === '' || !takesPrompt(agent) || given === hashOf(prompt)) return [];
  return [
    'It went on with its earlier conversation, and has not seen its new prompt. To give it that, stop the task and start it afresh (on the command line, with start --fresh).',
  ];
}

function hashOf(prompt: string): string {
  return createHash('sha256').update(prompt).digest('hex');
}

function promptFor(task: Task, agent: Agent): { prompt: string; notes: string[] } {
  const body = readPrompt(task);
  if (promptProblem(body) === null) {
    const isUnheard = body !== '' && !takesPrompt(agent);
    const note = `The agent ${task.agent} has no argument for a prompt, so it has this one only in AGENCY_TASK.`;
    return { prompt: body, notes: isUnheard ? [note] : [] };
  }
  // Honk's own clients refuse such a body, but an editor or another program can write one.
  return {
    prompt: `Your task is written in the file ${task.file}. Read it, and carry it out.`,
    notes: ['The prompt does not fit in an argument, so the agent was told to read the task’s file.'],
  };
}
