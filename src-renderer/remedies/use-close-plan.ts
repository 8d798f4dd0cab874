import { closeChoice } from '../../src-main/contract/remedies/choices.ts';
import type { Plan } from '../../src-main/contract/remedies/plan.ts';
import { mayHaveForgottenSessions } from '../../src-main/contract/remedies/requests.ts';
import type { ProcessReport } from '../../src-main/contract/terminals/usage.ts';
import { useLatest, type Loaded } from '../queries.ts';

/**
 * What closing the forgotten sessions of a tmux server would do. Its count of idle panes does not say, since most
 * may be in sessions that are in use. It costs a scan, so it is asked again only when the panes change.
 */
export function useClosePlan(server: ProcessReport): Loaded<Plan> {
  const revision = [server.idle_count, server.owned_count];
  return useLatest('plan', closeChoice(server).request, {
    revision,
    enabled: mayHaveForgottenSessions(server),
  });
}
