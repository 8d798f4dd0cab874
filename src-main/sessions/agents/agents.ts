import which from 'which';
import type { NonEmpty } from '../../contract/collections.ts';

/** An agent's table in the settings. */
export interface AgentTable {
  command?: NonEmpty<string>;
  prompt?: string[];
  resume?: string[];
}

export interface Agent extends Required<AgentTable> {
  /** Honk knows its habits, which it does not of a command from the settings. */
  isPreset: boolean;
}

/** One start of a task's agent. */
export interface Occasion {
  worktree: string;
  env: NodeJS.ProcessEnv;
  /** Empty when the task has none. */
  prompt: string;
  /** A UUID that stays the same from a conversation's first start through each resume. */
  conversation: string;
  resumes: boolean;
}

const PRESETS = { 'claude-code': 'claude', codex: 'codex', gemini: 'gemini', fake: 'sh' };

/** The presets in order of preference, under the tables of each settings file in turn. */
export function resolveAgents(layers: Record<string, AgentTable>[]): Map<string, Agent> {
  const agents = new Map<string, Agent>();
  for (const [name, program] of Object.entries(PRESETS)) {
    agents.set(name, { command: [program], prompt: [], resume: [], isPreset: true });
  }
  for (const [name, table] of layers.flatMap((layer) => Object.entries(layer))) {
    const { command } = table;
    const inherited = command ? { command, prompt: [], resume: [], isPreset: false } : agents.get(name);
    if (!inherited) throw new Error(`agents.${name} is no preset, so it needs a command`);
    agents.set(name, { ...inherited, ...table });
  }
  return agents;
}

export function isInstalled({ command: [program] }: Agent, env: NodeJS.ProcessEnv): boolean {
  return which.sync(program, { path: env.PATH, nothrow: true }) !== null;
}

/** Its command line, and the variables that it needs beyond the task's. */
export function invocationOf(
  agent: Agent,
  { prompt, resumes }: Occasion,
): { command: NonEmpty<string>; env: NodeJS.ProcessEnv } {
  const first = prompt === '' ? [] : agent.prompt.map((word) => word.replaceAll('{prompt}', () => prompt));
  return { command: [...agent.command, ...(resumes ? agent.resume : first)], env: {} };
}

/** Whether the agent's own files hold a conversation to resume. Null when that cannot be told. */
export async function hasConversation(
  _agent: Agent,
  _occasion: Pick<Occasion, 'worktree' | 'env' | 'conversation'>,
): Promise<boolean | null> {
  return null;
}
