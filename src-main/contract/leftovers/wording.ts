import { labelOf } from '../tasks/waiting.ts';
import { describeBytes, describePorts, plural } from '../text/quantities.ts';
import { totalsOf, type Row, type Totals } from './folding.ts';
import type { Leftover, Leftovers, LiveAgent } from './leftovers.ts';

export const NO_LEFTOVERS = 'Agents have left nothing running';

export const WHAT_IS_A_LEFTOVER =
  'A leftover is something that an agent started, such as a dev server, and that still runs though the agent has gone.';

export const KIND_NAMES: Record<Leftover['kind'], string> = {
  tool_server: 'MCP or tool server',
  job: 'command',
  agent: 'agent',
};

/** Beside a row. Most are `manual`, which needs none. */
export const ACTION_TAGS: Record<Leftover['action'], string> = {
  never: 'protected',
  kept: 'kept',
  clean: 'safe to end',
  manual: '',
};

/** "port 3000 and 412 MB", in words that follow "holds". */
export function describeHoldings({ ports, memoryBytes }: Pick<Totals, 'ports' | 'memoryBytes'>): string {
  const memory = describeBytes(memoryBytes);
  return ports.length > 0 ? `${describePorts(ports)} and ${memory}` : memory;
}

/** "left by claude", or what became of an agent that is itself the leftover. */
export function describeOrigin({
  kind,
  agent,
  task,
  task_title: title,
}: Pick<Leftover, 'kind' | 'agent' | 'task' | 'task_title'>): string {
  if (kind === 'agent') return 'left when its terminal closed';
  return task ? `left by task ${labelOf(task, title)}` : `left by ${agent}`;
}

/** The one sentence that every surface leads with. */
export function headline({ leftovers }: Pick<Leftovers, 'leftovers'>): string {
  const [first, ...others] = leftovers;
  if (!first) return NO_LEFTOVERS;
  const totals = totalsOf(leftovers);
  if (others.length === 0) {
    return `${first.name} in ${first.project}, ${describeOrigin(first)}, holds ${describeHoldings(totals)}`;
  }
  const projects = new Set(leftovers.map(({ project }) => project));
  const where = projects.size === 1 ? first.project : plural(projects.size, 'project');
  return `${totals.count} leftovers in ${where} hold ${describeHoldings(totals)}`;
}

/** One line that stands alone: "vite, left by claude, holds port 3000 and 412 MB". */
export function describeRow(row: Row): string {
  const { lead, count } = row;
  const [subject, verb] = count === 1 ? [lead.name, 'holds'] : [`${count} copies of ${lead.name}`, 'hold'];
  return `${subject}, ${describeOrigin(lead)}, ${verb} ${describeHoldings(row)}`;
}

const FATES: Record<Leftover['action'], string> = {
  never: 'Honk will not end it',
  kept: 'It is kept',
  clean: 'It is safe to end',
  manual: 'Honk will not end it unless you ask',
};

export function describeVerdict({ action, reason }: Leftover): string {
  return `${FATES[action]}, since ${reason}.`;
}

export function describeAgents(agents: LiveAgent[]): string {
  if (agents.length === 0) return 'No agent is running';
  const verb = agents.length === 1 ? 'holds' : 'hold';
  return `${plural(agents.length, 'running agent')} ${verb} ${describeHoldings(totalsOf(agents))}`;
}

export const RESTART_FOR_DUPLICATES =
  'Honk cannot tell which copy is in use. Restart the agent, and then end any that it leaves.';
