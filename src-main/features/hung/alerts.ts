import { describeCause, worrying, type HungApp, type HungState } from '../../contract/hung/hung.ts';
import type { Finding, Section } from '../../contract/monitor/findings.ts';
import { processKey } from '../../contract/processes/process.ts';
import type { Phrasebook } from '../../contract/text/phrasebook.ts';
import type { Condition, EventWords } from '../../core/monitor/alerts/episodes.ts';

export const HUNG_EVENTS = {
  hung: (app: HungApp) => ({
    title: `${app.name} is not responding`,
    body: `${describeCause(app) || 'It may recover by itself.'} Open Honk to ${describeChoices(app)} it.`,
    ending: `${app.name} is no longer hung`,
    destination: { view: 'hung' },
  }),
} satisfies Phrasebook<EventWords>;

function describeChoices({ cause, whyNoQuit }: HungApp): string {
  const others = [cause === 'stopped' && 'resume', whyNoQuit === null && 'quit'].filter(Boolean);
  return others.length > 0 ? `${others.join(', ')} or diagnose` : 'diagnose';
}

export function hangConditions(state: HungState): Condition[] {
  const worries = worrying(state);
  return state.hung.map((app) => ({
    key: keyOf(app),
    event: worries.includes(app) ? { kind: 'hung', facts: app } : null,
  }));
}

export function hungSection(state: HungState | null): Section {
  const findings = worrying(state).map((app): Finding => ({
    key: keyOf(app),
    title: HUNG_EVENTS.hung(app).title,
    subject: { name: app.name, aside: `PID ${app.pid}` },
    details: { view: 'hung' },
  }));
  const health = findings.length > 0 ? 'attention' : 'ok';
  return { title: 'Hung apps', view: 'hung', noun: 'hung app', findings, health };
}

function keyOf(app: HungApp): string {
  return `hung:${processKey(app)}`;
}
