import * as z from 'zod';
import { nothing } from '../../../core/operations/operation.ts';
import { forgetInterruptions } from '../lifecycle/interruption.ts';
import { hostOperation } from './define.ts';

/** Takes every interrupted task for one that a person stopped, so that no recovery resumes it. */
export const leaveStopped = hostOperation({
  method: 'host.leave_stopped',
  surfaces: ['dashboard'],
  request: nothing,
  response: z.boolean(),
  async inHost(_request, { registry, changes }) {
    await forgetInterruptions((repository) => registry.runsIn(repository));
    changes.announce();
    return true;
  },
  async withoutHost() {
    await forgetInterruptions(() => []);
    return true;
  },
});
