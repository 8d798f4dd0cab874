import which from 'which';
import type { NonEmpty } from '../../../contract/collections.ts';
import { AGENTS } from '../../../core/processes/program-rules.ts';
import { logFailure } from '../../../system/log.ts';
import type { Ending } from '../terminal/session.ts';
import { claude } from './claude.ts';
import { codex } from './codex.ts';
import { gemini } from './gemini.ts';
import type { Habits, Occasion, Whereabouts } from './habits.ts';

export type { Occasion } from './habits.ts';

/** An agent's table in the settings. */
export interface AgentTable {
  command?: NonEmpty<string>;
  prompt?: string[];
  resume?: string[];
}

export interface Agent extends Required<AgentTable> {
  /** Its command is Honk's own choice, and not one from the settings. */
  isPreset: boolean;
  habits?: Habits;
}

/** How a program ends when its arguments are wrong. */
const EXIT_USAGE = 2;
const PLACEHOLDER = '{prompt}';
/** By the agent's label. */
const HABITS: Record<string, Habits> = { claude, codex, gemini };
/** A plain shell, for trying tasks out. */
const FAKE: Agent = { command: ['sh'], prompt: [], resume: [], isPreset: true };
/** What the name of a subcommand looks like. */
const BARE_WORD = /^[a-z][a-z-]*$/;

/** The presets in order of preference, under the tables of each settings file in turn. */
export function resolveAgents(layers: Record<string, AgentTable>[]): Map<string, Agent> {
  const agents = presets();
  for (const [name, table] of layers.flatMap((layer) => Object.entries(layer))) {
    const { command } = table;
    const inherited = command ? { command, prompt: [], resume: [], isPreset: false } : agents.get(name);
    if (!inherited) throw new Error(`agents.${name} is no preset, so it needs a command`);
    agents.set(name, overridden(inherited, table));
  }
  return agents;
}

export function isInstalled({ command: [program] }: Agent, env: NodeJS.ProcessEnv): boolean {
  return which.sync(program, { path: env.PATH, nothrow: true }) !== null;
}

/** Its command line, and the variables that it needs beyond the task's. */
export function invocationOf(
  agent: Agent,
  occasion: Occasion,
): { command: NonEmpty<string>; env: NodeJS.ProcessEnv } {
  const newerFlag = agent.habits?.newerFlag;
  const options = [...(newerFlag ? [newerFlag] : []), ...(agent.habits?.options?.(occasion) ?? [])];
  const words = argumentsFor(agent, occasion).map((word) => withPrompt(agent, word, occasion.prompt));
  return { command: [...agent.command, ...options, ...words], env: {} };
}

/** The agent as an older version of it must be started, if its last words show that it is one. */
export function asOlderVersion(agent: Agent, { exitCode, still }: Ending): Agent | null {
  const { habits } = agent;
  if (!habits?.newerFlag || exitCode !== EXIT_USAGE) return null;
  const isRejected = still.text.includes(`unexpected argument '${habits.newerFlag}'`);
  return isRejected ? { ...agent, habits: { ...habits, newerFlag: undefined } } : null;
}

export function takesPrompt({ prompt }: Agent): boolean {
  return prompt.some((word) => word.includes(PLACEHOLDER));
}

/** Whether the agent's own files hold a conversation to resume. Null when that cannot be told. */
export async function hasConversation({ habits }: Agent, whereabouts: Whereabouts): Promise<boolean | null> {
  try {
    return (await habits?.hasConversation(whereabouts)) ?? null;
  } catch (error) {
    logFailure(`could not look for a conversation of ${whereabouts.worktree}`, error);
    return null;
  }
}

function presets(): Map<string, Agent> {
  const agents = new Map<string, Agent>();
  for (const [label, { preset }] of Object.entries(AGENTS)) {
    const { name = label, program, prompt, resume } = preset;
    agents.set(name, { command: [program], prompt, resume, isPreset: true, habits: HABITS[label] });
  }
  return agents.set('fake', FAKE);
}

function overridden(agent: Agent, { prompt = agent.prompt, resume }: AgentTable): Agent {
  if (!resume) return { ...agent, prompt };
  const habits = agent.habits && { ...agent.habits, resumeInstead: undefined };
  return { ...agent, prompt, resume, habits };
}

function argumentsFor(agent: Agent, occasion: Occasion): string[] {
  if (occasion.resumes) return resumeArguments(agent, occasion);
  return occasion.prompt === '' ? [] : agent.prompt;
}

function resumeArguments({ habits, resume }: Agent, occasion: Occasion): string[] {
  try {
    return habits?.resumeInstead?.(occasion) ?? resume;
  } catch (error) {
    logFailure(`could not look for a conversation of ${occasion.worktree}`, error);
    return resume;
  }
}

function withPrompt({ isPreset }: Agent, word: string, prompt: string): string {
  // Even after `--`, Claude would take the prompt "update" for its subcommand.
  const couldBeSubcommand = isPreset && word === PLACEHOLDER && BARE_WORD.test(prompt);
  if (couldBeSubcommand) return `${prompt} `;
  // A function, so that `$&` in a prompt is no pattern.
  return word.replaceAll(PLACEHOLDER, () => prompt);
}
