import type { Glance, GlanceAgent } from '../../contract/app/popover.ts';
import { totalsOf } from '../../contract/leftovers/folding.ts';
import type { LiveAgent } from '../../contract/leftovers/leftovers.ts';
import { describeAgents } from '../../contract/leftovers/wording.ts';
import { processKey } from '../../contract/processes/process.ts';
import { labelOf } from '../../contract/tasks/waiting.ts';
import { describeBytes, describePorts, plural } from '../../contract/text/quantities.ts';

/** The dashboard has the rest. */
const MOST_AT_A_GLANCE = 3;

export function glanceAtAgents(agents: LiveAgent[]): Glance['agents'] {
  if (agents.length === 0) return null;
  const unlisted = agents.length - MOST_AT_A_GLANCE;
  return {
    summary: `${describeAgents(agents)}, at ${describeCpu(totalsOf(agents).cpuPercent)}`,
    largest: agents.slice(0, MOST_AT_A_GLANCE).map(describeAgent),
    remark: unlisted > 0 ? plural(unlisted, 'more agent') : null,
  };
}

function describeAgent(agent: LiveAgent): GlanceAgent {
  const { name, project, task, ports } = agent;
  const figures = [
    ports.length > 0 && describePorts(ports),
    describeBytes(agent.memory_bytes),
    describeCpu(agent.cpu_percent),
  ];
  return {
    key: processKey(agent),
    title: `${name} in ${task ? `task ${labelOf(task, agent.task_title)}` : project}`,
    figures: figures.filter(Boolean).join(' · '),
  };
}

function describeCpu(percent: number): string {
  return `${Math.round(percent)}% CPU`;
}
