import path from 'node:path';
import which from 'which';
import type { NonEmpty } from '../../../contract/collections.ts';
import { STAND_IN_AGENT } from '../../../contract/tasks/agents.ts';
import { AGENTS } from '../../../core/processes/program-rules.ts';
import { ifPossible } from '../../../system/log.ts';
import type { Ending } from '../terminal/session.ts';
import { claude } from './claude.ts';
import { codex } from './codex.ts';
import { gemini } from './gemini.ts';
import type { AgentStart, ConversationPlace, Integration } from './integration.ts';

/** An agent's table in the settings. */
export interface AgentTable {
  command?: NonEmpty<string>;
  prompt?: string[];
  resume?: string[];
}

export interface Agent extends Required<AgentTable> {
  /** Its command is Honk's own choice, and not one from the settings. */
  isPreset: boolean;
  integration?: Integration;
}

const PLACEHOLDER = '{prompt}';
/** By the agent's label. */
const INTEGRATIONS: Record<string, Integration> = { claude, codex, gemini };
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

/** A program with a relative path is the repository's own, and is looked for in `checkout`. */
export function isInstalled({ command: [program] }: Agent, env: NodeJS.ProcessEnv, checkout = '.'): boolean {
  const file = program.includes('/') ? path.resolve(checkout, program) : program;
  return which.sync(file, { path: env.PATH, nothrow: true }) !== null;
}

/** `ownFlags` are the task's. They come before the prompt, which may follow a `--`. */
export function commandOf(agent: Agent, start: AgentStart, ownFlags: string[] = []): NonEmpty<string> {
  const { options, dispensable = [] } = agent.integration ?? {};
  const first = dispensable.filter(({ goesLast }) => !goesLast).flatMap((flag) => flag.words(start));
  const last = dispensable.filter(({ goesLast }) => goesLast).flatMap((flag) => flag.words(start));
  const words = argumentsFor(agent, start).map((word) => withPrompt(agent, word, start.prompt));
  return [...agent.command, ...first, ...(options?.(start) ?? []), ...ownFlags, ...last, ...words];
}

/** The agent without a flag of Honk's, if its last screen shows that this version of it rejected one. */
export function withoutRejectedFlag(agent: Agent, { status, screen }: Ending): Agent | null {
  const { integration } = agent;
  if (!integration?.dispensable || status !== 'failed') return null;
  const dispensable = integration.dispensable.filter(({ rejection }) => !rejection.test(screen.text));
  const isRejected = dispensable.length < integration.dispensable.length;
  return isRejected ? { ...agent, integration: { ...integration, dispensable } } : null;
}

export function takesPrompt({ prompt }: Agent): boolean {
  return prompt.some((word) => word.includes(PLACEHOLDER));
}

/** Whether the agent's own files hold a conversation to resume. Null when that cannot be told. */
export async function hasConversation(agent: Agent, place: ConversationPlace): Promise<boolean | null> {
  const what = `look for a conversation of ${place.worktree}`;
  return (await ifPossible(what, async () => agent.integration?.hasConversation(place))) ?? null;
}

function presets(): Map<string, Agent> {
  const agents = new Map<string, Agent>();
  for (const [label, { preset }] of Object.entries(AGENTS)) {
    const { name = label, program, prompt, resume } = preset;
    const integration = INTEGRATIONS[label];
    agents.set(name, { command: [program], prompt, resume, isPreset: true, integration });
  }
  return agents.set(STAND_IN_AGENT, FAKE);
}

function overridden(agent: Agent, { prompt = agent.prompt, resume }: AgentTable): Agent {
  if (!resume) return { ...agent, prompt };
  const integration = agent.integration && { ...agent.integration, resumeInstead: undefined };
  return { ...agent, prompt, resume, integration };
}

function argumentsFor({ integration, prompt, resume }: Agent, start: AgentStart): string[] {
  if (!start.resumes) return start.prompt === '' ? [] : prompt;
  const what = `look for a conversation of ${start.worktree}`;
  return ifPossible(what, () => integration?.resumeInstead?.(start)) ?? resume;
}

function withPrompt({ isPreset }: Agent, word: string, prompt: string): string {
  // Even after `--`, Claude would take the prompt "update" for its subcommand.
  const couldBeSubcommand = isPreset && word === PLACEHOLDER && BARE_WORD.test(prompt);
  if (couldBeSubcommand) return `${prompt} `;
  // A function, so that `$&` in a prompt is no pattern.
  return word.replaceAll(PLACEHOLDER, () => prompt);
}
