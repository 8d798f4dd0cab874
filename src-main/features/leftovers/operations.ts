import * as z from 'zod';
import { memoryPointSchema } from '../../contract/leftovers/leftovers.ts';
import { processKey, processRefSchema } from '../../contract/processes/process.ts';
import { DAY_MS } from '../../contract/units.ts';
import { KEEP_DAYS } from '../../core/monitor/history/history.ts';
import { nothing, operation } from '../../core/operations/operation.ts';
import { takeTurn } from '../../core/remedies/turns.ts';
import { MemoryHistory } from './monitor/history.ts';
import { leftoversOperation } from './show.ts';
import { survey, type Terminals } from './survey.ts';
import { setKept } from './verdicts/keep-list.ts';

export type LeftoverOperations = ReturnType<typeof leftoverOperations>;

// oxlint-disable-next-line typescript/explicit-function-return-type -- The table's types are inferred from its entries.
export function leftoverOperations(terminals: Terminals) {
  return {
    leftovers: leftoversOperation(terminals),

    keepLeftovers: operation({
      surfaces: ['cli', 'dashboard'],
      /** Any member names its leftover. One that has gone, or is no leftover, needs no keeping. */
      request: z.object({ targets: z.array(processRefSchema), keep: z.boolean() }),
      response: nothing,
      async run({ targets, keep }, { scanner, monitor }) {
        // In turn with remedies, so that none which has read the list can act after this has answered.
        const endTurn = await takeTurn();
        try {
          const found = await survey(await scanner.scan(), terminals);
          const subjects = targets.flatMap((target) => found.tree.withKey(processKey(target)) ?? []);
          const members = subjects.flatMap((subject) => found.treeOf.get(subject)?.members ?? []);
          setKept(members, keep, found.tree);
        } finally {
          await endTurn();
        }
        await monitor?.rescan();
      },
    }),

    memoryChart: operation({
      surfaces: ['dashboard'],
      /** How far back, in milliseconds. */
      request: z
        .int()
        .positive()
        .max(KEEP_DAYS * DAY_MS),
      response: z.array(memoryPointSchema),
      async run(spanMs, { monitor }) {
        const end = Date.now();
        return new MemoryHistory(monitor.history).chart({ start: end - spanMs, end });
      },
    }),
  };
}
