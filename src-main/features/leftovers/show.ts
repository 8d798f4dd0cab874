import * as z from 'zod';
import { showFactsSchema } from '../../contract/leftovers/leftovers.ts';
import { MAX_PORT } from '../../contract/units.ts';
import { operation, type Operation } from '../../core/operations/operation.ts';
import { lookUp } from './lookup.ts';
import { report } from './report.ts';
import { survey, type Terminals } from './survey.ts';

const requestSchema = z.strictObject({
  ports: z.array(z.int().min(1).max(MAX_PORT)).default([]).describe('Only who listens on these TCP ports'),
  pids: z.array(z.int().positive()).default([]).describe('Only what these processes are part of'),
});

/** Apart from the other operations, so that `show` starts without the history. */
export function leftoversOperation(
  terminals: Terminals,
): Operation<typeof requestSchema, typeof showFactsSchema, 'cli' | 'mcp'> {
  return operation({
    surfaces: ['cli', 'mcp'],
    request: requestSchema,
    response: showFactsSchema,
    async run(wanted, { scanner }) {
      const found = await survey(await scanner.scan(), terminals);
      const all = await report(found);
      if (wanted.ports.length + wanted.pids.length === 0) return all;

      const holders = await lookUp(found, wanted);
      const isWanted = ({ pids }: { pids: number[] }): boolean =>
        holders.some(({ process }) => process !== null && pids.includes(process.pid));
      return {
        ...all,
        leftovers: all.leftovers.filter(isWanted),
        agents: all.agents.filter(isWanted),
        holders,
      };
    },
  });
}
