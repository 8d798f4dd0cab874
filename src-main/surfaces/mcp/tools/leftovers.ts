import { foldCopies, totalsOf } from '../../../contract/leftovers/folding.ts';
import type { Holder, ShowFacts } from '../../../contract/leftovers/leftovers.ts';
import { describeAgents, describeHoldings, NO_LEFTOVERS } from '../../../contract/leftovers/wording.ts';
import { plural } from '../../../contract/text/quantities.ts';
import { firstFew, label, type Tool } from '../tool.ts';

const MAX_ROWS = 15;
const MAX_AGENTS = 10;
const USE_OR_AVOID =
  'If it is the server that you need, use it. Otherwise choose another port, or ask the user.';

export const leftoversTool: Tool<ShowFacts> = {
  name: 'leftovers',
  title: 'Who has a port, and what agents left running',
  description:
    'Lists the servers, jobs and browsers that coding agents left running, and what running agents hold, with ports and memory. After EADDRINUSE, pass the port to learn who listens on it. It ends nothing.',
  isReadOnly: true,

  present({ leftovers, agents, holders }) {
    const rows = firstFew(foldCopies(leftovers), MAX_ROWS);
    const running = firstFew(agents, MAX_AGENTS);
    const all =
      leftovers.length > 0
        ? `${plural(leftovers.length, 'leftover')}, with ${describeHoldings(totalsOf(leftovers))}`
        : NO_LEFTOVERS;
    const endable = leftovers.filter(({ action }) => action !== 'never');
    const [only] = endable.length === 1 ? endable : [];
    const command = only ? `honk watchdog leftovers clean --pid ${only.pid}` : 'honk watchdog leftovers show';
    return {
      summary: holders ? describeHolders(holders) : `${all}. ${describeAgents(agents)}.`,
      next: [
        ...(holders?.some(({ port }) => port) ? [USE_OR_AVOID] : []),
        ...(endable.length > 0
          ? [`A leftover may still be wanted, so leave ending it to the user, who can run: ${command}`]
          : []),
      ],
      data: {
        holders: holders?.slice(0, MAX_ROWS).map(({ port, process, root, reason }) => ({
          port,
          pid: process?.pid,
          command: process && label(process.command_outline),
          folder: process?.place && label(process.place),
          leftover_pid: root?.pid,
          why_no_leftover: reason,
        })),
        leftovers: rows.shown.map(({ lead, count, ports, memoryBytes }) => ({
          pid: lead.pid,
          copies: count,
          name: label(lead.name),
          command: label(lead.command_outline),
          kind: lead.kind,
          action: lead.action,
          left_by: label(lead.agent),
          project: label(lead.project),
          task: lead.task && label(lead.task),
          ports: ports.slice(0, MAX_ROWS),
          memory_bytes: memoryBytes,
          age_secs: lead.age_secs,
        })),
        leftovers_omitted: rows.omitted,
        agents: running.shown.map(({ pid, name, project, ports, memory_bytes }) => ({
          pid,
          name: label(name),
          project: label(project),
          ports: ports.slice(0, MAX_ROWS),
          memory_bytes,
        })),
        agents_omitted: running.omitted,
      },
    };
  },
};

function describeHolders(holders: Holder[]): string {
  if (holders.length === 0) return 'No process has that port or PID.';
  const sentences = holders.slice(0, MAX_ROWS).map(({ port, process, root }) => {
    if (!process) return `Port ${port} is taken by a process that Honk may not read.`;
    const lead =
      port === undefined ? `PID ${process.pid}` : `Port ${port} is taken by PID ${process.pid}, which`;
    return `${lead} is ${root ? 'part of a leftover' : 'no leftover'}.`;
  });
  return sentences.join(' ');
}
