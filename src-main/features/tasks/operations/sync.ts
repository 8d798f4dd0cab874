import * as z from 'zod';
import { taskParams } from '../../../contract/tasks/requests.ts';
import { nameOf, outcomeSchema } from '../../../contract/tasks/tasks.ts';
import { errorMessage } from '../../../contract/text/display-text.ts';
import { abortSync, promptToSettle, syncWithBase } from '../finishing/sync.ts';
import { briefNow } from '../lifecycle/brief.ts';
import { refuseIfAgentElsewhere } from '../processes/agent-mark.ts';
import { refusal } from '../refusals/refusal.ts';
import { hostOperation } from './define.ts';

/** A conflict is a result, and no error. */
export const syncTask = hostOperation({
  method: 'task.sync',
  surfaces: ['agency', 'dashboard'],
  request: taskParams.extend({
    rebase: z.boolean().nullish(),
    abort: z.boolean().nullish(),
    /** Hand a conflict to the agent, which is resumed if need be. */
    ask: z.boolean().nullish(),
  }),
  response: outcomeSchema.extend({
    outcome: z.enum(['synced', 'up_to_date', 'conflict', 'asked', 'aborted']),
    conflicts: z.array(z.string()),
  }),
  async inHost({ rebase, abort, ask, ...address }, { queues, supervisor, env, hangup }) {
    const { task, synced } = await queues.withTask(address, async ({ task, run }) => {
      if (run?.session.isInTurn) throw refusal('midTurn', { task: nameOf(task) });
      if (!run) await refuseIfAgentElsewhere(task);
      const result = await (abort ? abortSync(task, env) : syncWithBase(task, rebase ?? false, env));
      return { task, synced: { ...(await briefNow(task, run)), ...result } };
    });
    if (!ask || synced.outcome !== 'conflict') return synced;

    const text = promptToSettle(task, synced.conflicts);
    const sent = await supervisor
      .send(address, { text, has_quotes: true, start: true, env, hangup })
      .catch((error: unknown) => {
        throw refusal('notAsked', { files: synced.conflicts, cause: errorMessage(error) });
      });
    return {
      ...synced,
      status: sent.status,
      outcome: 'asked' as const,
      notes: [...synced.notes, ...sent.notes],
    };
  },
});
