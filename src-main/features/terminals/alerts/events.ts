import type { Pool } from '../../../contract/processes/process.ts';
import { gentlestOffer } from '../../../contract/remedies/requests.ts';
import type { Result } from '../../../contract/remedies/result.ts';
import { describeResult, describeSubject } from '../../../contract/remedies/wording.ts';
import { generalAdvice } from '../../../contract/terminals/advice.ts';
import type { FindingGroup } from '../../../contract/terminals/finding-groups.ts';
import {
  describeForecast,
  describeGrowth,
  describeUnread,
  worstGroup,
} from '../../../contract/terminals/headline.ts';
import type { Forecast } from '../../../contract/terminals/history.ts';
import { describePool, POOL_STATES } from '../../../contract/terminals/pool.ts';
import type { FindingReport, Usage } from '../../../contract/terminals/usage.ts';
import { describeGroup, describePlace } from '../../../contract/terminals/wording.ts';
import type { Phrasebook, TaggedIn } from '../../../contract/text/phrasebook.ts';
import { plural } from '../../../contract/text/quantities.ts';
import type { Condition, EventWords } from '../../../core/monitor/alerts/episodes.ts';

interface PoolFacts {
  level: keyof typeof POOL_STATES;
  percent: number;
  pool: Pool;
  /** Null when a scan has failed, and only the kernel's count is known. */
  usage: Usage | null;
}

interface LeakFacts {
  group: FindingGroup;
  pool: Pool;
  hasAutoReleaseFailed: boolean;
}

export const TERMINAL_EVENTS = {
  pool: ({ level, percent, pool, usage }: PoolFacts) => ({
    level: level === 'warning' ? 'warning' : 'critical',
    title: POOL_STATES[level],
    body: `${describePool(pool)}. ${causeOfPressure(usage)}`,
    command: usage ? commandForWorst(usage) : undefined,
    ending:
      level === 'full'
        ? 'New terminals can open again'
        : `Less than ${percent}% of the terminals are taken again`,
  }),
  leak: ({ group, pool, hasAutoReleaseFailed }: LeakFacts) => ({
    title: describeGroup(group),
    body: `${whatToDo(group.lead, hasAutoReleaseFailed)} It runs in ${describePlace(group)}; ${describePool(pool)}.`,
    ending: `${describeHolders(group)} no longer a suspected leak`,
    command: suggestCommand(group),
  }),
  forecast: ({ forecast, usage }: { forecast: Forecast; usage: Usage }) => ({
    title: `Terminals ${describeForecast(forecast)}`,
    body: `${describeGrowth(forecast)}. ${describePool(usage.pool)}. ${describeWorst(usage) ?? ''}`.trim(),
    command: commandForWorst(usage),
    ending: 'Terminals are no longer on course to run out',
  }),
  unusual: ({ name, count, usual }: { name: string; count: number; usual: number }) => ({
    title: `${name} has ${plural(count, 'terminal')}; it usually has ${usual}`,
    body: 'Honk finds no leak in it, and will do nothing about it by itself.',
    ending: `${name} no longer has far more terminals than usual`,
    destination: { view: 'terminals' },
  }),
  unread: (usage: Usage) => ({
    title: 'Honk cannot be sure what has leaked',
    body: describeUnread(usage) ?? '',
    ending: 'Honk can read every process again',
  }),
  'auto-kill'(result: Result) {
    const [first, ...rest] = result.attempts.filter((attempt) => 'signal' in attempt);
    const others = rest.length > 0 ? `, as did ${rest.length} more` : '';
    return {
      title: `Honk, by itself: ${describeResult(result)}`,
      body: `${first?.name} (PID ${first?.pid}; ${first?.place}) ${first?.reason}${others}. Nobody could reach it, and your settings let Honk end such a process.`,
      pid: first?.pid,
    };
  },
} satisfies Phrasebook<EventWords>;

export interface TerminalCondition extends Condition {
  event: TaggedIn<typeof TERMINAL_EVENTS> | null;
}

function causeOfPressure(usage: Usage | null): string {
  if (!usage) return 'Honk cannot scan just now, so it cannot say who holds them.';
  return describeWorst(usage) ?? describeUnread(usage) ?? generalAdvice(usage);
}

/** All that the leak's own alert says, since this may be sent in its place. */
function describeWorst(usage: Usage): string | null {
  const worst = worstGroup(usage);
  return worst ? `${describeGroup(worst)} (${describePlace(worst)}). ${whatToDo(worst.lead, false)}` : null;
}

function commandForWorst(usage: Usage): string | undefined {
  const worst = worstGroup(usage);
  return worst && suggestCommand(worst);
}

function describeHolders({ lead, members }: FindingGroup): string {
  return members.length > 1 ? `The ${lead.name} processes are` : `${describeSubject(lead)} is`;
}

/** Never one that ends anything. */
function suggestCommand({ lead, members }: FindingGroup): string {
  const isSimple = members.length === 1 && gentlestOffer(lead)?.kind === 'release';
  return isSimple ? `honk watchdog pty release --pid ${lead.pid}` : 'honk watchdog pty show';
}

function whatToDo(finding: FindingReport, hasAutoReleaseFailed: boolean): string {
  if (hasAutoReleaseFailed) return 'Honk has tried to free them by itself, and could not.';
  const canBeReleased = gentlestOffer(finding)?.kind === 'release';
  return canBeReleased ? 'Honk can free them while it keeps running.' : finding.advice;
}
