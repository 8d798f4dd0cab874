import * as z from 'zod';
import { HOOK_EVENTS } from '../hook-events.ts';
import { refusal } from '../refusals/refusal.ts';
import { hostOperation } from './define.ts';

/** `honk agency hook` posts this by hand, since loading the schemas would keep the agent waiting. */
export const reportHook = hostOperation({
  method: 'task.hook',
  request: z.object({ worktree: z.string(), event: z.enum(HOOK_EVENTS) }),
  response: z.boolean(),
  inHost({ worktree, event }, { registry }) {
    const run = registry.runIn(worktree);
    if (!run) throw refusal('nothingRunsThere', { worktree });
    run.noteHook(event);
    return true;
  },
});
