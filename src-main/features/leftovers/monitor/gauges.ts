import { groupBy, sum } from '../../../contract/collections.ts';
import { totalsOf } from '../../../contract/leftovers/folding.ts';
import { leftoverSchema, type Leftovers } from '../../../contract/leftovers/leftovers.ts';
import type { Gauge } from '../../../core/monitor/outlets/metrics-text.ts';

export function gaugesOf({ leftovers, agents }: Leftovers): Gauge[] {
  const { processCount, memoryBytes, ports } = totalsOf(leftovers);
  const byAction = leftoverSchema.shape.action.options.map((action): [string, number] => [
    action,
    leftovers.filter((each) => each.action === action).length,
  ]);
  const byProgram = [...groupBy(agents, ({ name }) => name)].map(([name, some]): [string, number] => [
    name,
    sum(some, (each) => each.memory_bytes),
  ]);
  return [
    {
      name: 'leftovers',
      help: 'Leftovers, by what may be done about them',
      label: 'action',
      values: byAction,
    },
    { name: 'leftover_processes', help: 'The processes of all leftovers', value: processCount },
    { name: 'leftover_ports', help: 'The ports that leftovers listen on', value: ports.length },
    { name: 'leftover_memory_bytes', help: 'The memory of all leftovers', value: memoryBytes },
    {
      name: 'agent_memory_bytes',
      help: 'The memory of running agents, with all that they run',
      label: 'program',
      values: byProgram,
    },
  ];
}
