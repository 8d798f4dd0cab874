import { totalsOf, type Row, type Totals } from '../../src-main/contract/leftovers/folding.ts';
import type { LiveAgent } from '../../src-main/contract/leftovers/leftovers.ts';
import { ACTION_TAGS, describeOrigin, KIND_NAMES } from '../../src-main/contract/leftovers/wording.ts';
import { labelOf } from '../../src-main/contract/tasks/waiting.ts';
import { describeBytes, describeDuration, plural } from '../../src-main/contract/text/quantities.ts';

// The words of each row. The tables draw them and the search reads them, so the two cannot differ.

/** The column has room for no more. An open row lists them all. */
const MAX_PORTS = 2;

export type Figures = Record<'ports' | 'memory' | 'cpu' | 'age', string>;
type RowCells = Figures & Record<'project' | 'name' | 'copies' | 'tag' | 'origin' | 'command', string>;
type AgentCells = Figures & Record<'project' | 'name' | 'about', string>;

export function cellsOfRow(row: Row): RowCells {
  const { lead, count, copies } = row;
  const oldest = Math.max(...copies.map((copy) => copy.age_secs));
  return {
    project: lead.project,
    name: lead.name,
    copies: count > 1 ? `${count} copies` : '',
    tag: ACTION_TAGS[lead.action],
    origin: `${KIND_NAMES[lead.kind]}, ${describeOrigin(lead)}`,
    command: lead.command,
    ...figuresOf(row, oldest),
  };
}

export function cellsOfAgent(agent: LiveAgent): AgentCells {
  const { project, name, pid, pids, task } = agent;
  const about = [
    task && `task ${labelOf(task, agent.task_title)}`,
    `PID ${pid}`,
    plural(pids.length, 'process'),
  ];
  return {
    project,
    name,
    about: about.filter(Boolean).join(', '),
    ...figuresOf(totalsOf([agent]), agent.age_secs),
  };
}

function figuresOf({ ports, memoryBytes, cpuPercent }: Totals, ageSecs: number): Figures {
  const others = ports.length > MAX_PORTS ? ` +${ports.length - MAX_PORTS}` : '';
  return {
    ports: `${ports.slice(0, MAX_PORTS).join(', ')}${others}`,
    memory: describeBytes(memoryBytes),
    cpu: `${Math.round(cpuPercent)}%`,
    // "Less than a second" would not fit.
    age: describeDuration(Math.max(1, ageSecs)),
  };
}
