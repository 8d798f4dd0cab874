import { describeCause, worrying, type HungState } from '../../contract/hung/hung.ts';
import { processKey } from '../../contract/processes/process-ref.ts';
import type { Condition } from '../../core/monitor/alerts/episodes.ts';

export function hangConditions(state: HungState): Condition[] {
  const worries = worrying(state);
  return state.hung.map((app) => ({
    key: `hung:${processKey(app)}`,
    level: 'warning',
    title: `${app.name} is not responding`,
    body: `${describeCause(app) || 'It may recover by itself.'} Open Honk to ${app.cause === 'stopped' ? 'resume, ' : ''}quit or diagnose it.`,
    ending: `${app.name} is no longer hung`,
    view: 'hung',
    triggers: worries.includes(app),
  }));
}
