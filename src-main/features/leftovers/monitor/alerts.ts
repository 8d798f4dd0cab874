import { totalsOf } from '../../../contract/leftovers/folding.ts';
import type { Leftover, Leftovers, LiveAgent } from '../../../contract/leftovers/leftovers.ts';
import { describeOrigin, RESTART_FOR_DUPLICATES } from '../../../contract/leftovers/wording.ts';
import { processKey } from '../../../contract/processes/process.ts';
import { putInWords, type Phrasebook } from '../../../contract/text/phrasebook.ts';
import { describeBytes, describeDuration, plural } from '../../../contract/text/quantities.ts';
import { HOUR_SECS, MINUTE_MS, PERCENT, SECOND_MS } from '../../../contract/units.ts';
import type { Condition, EventWords } from '../../../core/monitor/alerts/episodes.ts';
import { Growth } from './growth.ts';

/** Of the machine's memory, in parts: a tenth for all leftovers, and a third for one agent. */
const LEFTOVERS_PARTS = 10;
const AGENT_PARTS = 3;
/** An episode goes on down to this share of its limit, so that a figure that hovers there raises one alert. */
const LINGER = 0.8;
/** Most of a core. */
const BUSY_PERCENT = 50;
/** Longer than most builds. */
const BUSY_MINUTES = 5;

const SHOW = 'honk watchdog leftovers show';
const VIEW = { view: 'leftovers' } as const;

interface Share {
  bytes: number;
  machineBytes: number;
}

// These go to the webhook and into the history, so they have names and no command lines.
export const LEFTOVER_EVENTS = {
  leftoversLarge: ({ count, largest, ...share }: Share & { count: number; largest: Leftover }) => ({
    title: `Leftovers hold ${describeShare(share)}`,
    body: `Agents have left ${plural(count, 'process')} running. The largest is ${largest.name} in ${largest.project}, with ${describeBytes(largest.memory_bytes)}.`,
    ending: 'Leftovers no longer hold a tenth of the memory',
    command: SHOW,
    destination: VIEW,
  }),
  leftoverBusy: (leftover: Leftover) => ({
    title: `${leftover.name} has used most of a core for ${BUSY_MINUTES} minutes`,
    body: `It is PID ${leftover.pid} in ${leftover.project}, ${describeOrigin(leftover)}.`,
    ending: `${leftover.name} no longer uses most of a core as a leftover`,
    command: `${SHOW} --pid ${leftover.pid}`,
    destination: VIEW,
    pid: leftover.pid,
  }),
  agentLarge: ({ agent, ...share }: Share & { agent: LiveAgent }) => ({
    title: `${agent.name} and what it runs hold ${describeShare(share)}`,
    body: describeAgent(agent),
    ending: `${agent.name} no longer holds a third of the memory`,
    command: SHOW,
    destination: VIEW,
    pid: agent.pid,
  }),
  agentGrowing: ({ agent, secsLeft }: { agent: LiveAgent; secsLeft: number }) => ({
    title: `${agent.name} is on course to fill the memory in about ${describeDuration(Math.max(1, secsLeft))}`,
    body: `It holds ${describeBytes(agent.memory_bytes)} with all that it runs. ${describeAgent(agent)}`,
    ending: `${agent.name} is no longer on course to fill the memory`,
    command: SHOW,
    destination: VIEW,
    pid: agent.pid,
  }),
} satisfies Phrasebook<EventWords>;

export function titlesOf(conditions: Condition[]): string[] {
  return conditions.flatMap(({ event }) =>
    event ? [putInWords<EventWords>(LEFTOVER_EVENTS, event).title] : [],
  );
}

function describeShare({ bytes, machineBytes }: Share): string {
  return `${describeBytes(bytes)}, ${Math.round((bytes / machineBytes) * PERCENT)}% of the memory`;
}

function describeAgent({ pid, pids, project, duplicates: [pile] }: LiveAgent): string {
  const who = `It is PID ${pid} in ${project}, with ${plural(pids.length, 'process')} in all.`;
  return pile
    ? `${who} It runs ${pile.count} copies of ${pile.command_outline}. ${RESTART_FOR_DUPLICATES}`
    : who;
}

/** Says what is worth an alert, from one scan after another. A quiet dev server never is. */
export class Alarms {
  /** Since when each leftover has been busy in every scan. */
  #busySince = new Map<string, number>();
  #growths = new Map<string, Growth>();

  /** `now` is on a clock that sleep does not move. */
  review({ leftovers, agents, total_memory_bytes: machineBytes }: Leftovers, now: number): Condition[] {
    const unwanted = leftovers.filter(({ action }) => action !== 'kept');
    const growthOf = (key: string): Growth => this.#growths.get(key) ?? new Growth();
    this.#growths = new Map(agents.map(processKey).map((key) => [key, growthOf(key)]));
    return [
      ...ofAllLeftovers(unwanted, machineBytes),
      ...this.#ofBusyLeftovers(unwanted, now),
      ...agents.flatMap((agent) => this.#ofAgent(agent, machineBytes, now)),
    ];
  }

  #ofBusyLeftovers(leftovers: Leftover[], now: number): Condition[] {
    const warm = leftovers.filter(({ cpu_percent: percent }) => percent > BUSY_PERCENT * LINGER);
    const busyKeys = warm.filter(({ cpu_percent: percent }) => percent > BUSY_PERCENT).map(processKey);
    this.#busySince = new Map(busyKeys.map((key) => [key, this.#busySince.get(key) ?? now]));
    return warm.map((leftover) => {
      const busyMs = now - (this.#busySince.get(processKey(leftover)) ?? now);
      const event = busyMs >= BUSY_MINUTES * MINUTE_MS ? { kind: 'leftoverBusy', facts: leftover } : null;
      return { key: `leftover-busy:${processKey(leftover)}`, event };
    });
  }

  /** One episode, whichever of the two begins it. */
  #ofAgent(agent: LiveAgent, machineBytes: number, now: number): Condition[] {
    const bytes = agent.memory_bytes;
    const bytesPerMs = this.#growths.get(processKey(agent))?.note(now, bytes) ?? 0;
    const secsLeft = bytesPerMs > 0 ? (machineBytes - bytes) / bytesPerMs / SECOND_MS : Infinity;
    const key = `agent-memory:${processKey(agent)}`;
    const limit = machineBytes / AGENT_PARTS;
    if (bytes > limit) return [{ key, event: { kind: 'agentLarge', facts: { agent, bytes, machineBytes } } }];
    if (secsLeft <= HOUR_SECS) return [{ key, event: { kind: 'agentGrowing', facts: { agent, secsLeft } } }];
    return bytes > limit * LINGER || secsLeft * LINGER <= HOUR_SECS ? [{ key, event: null }] : [];
  }
}

function ofAllLeftovers(leftovers: Leftover[], machineBytes: number): Condition[] {
  const { memoryBytes: bytes, processCount: count } = totalsOf(leftovers);
  const limit = machineBytes / LEFTOVERS_PARTS;
  if (bytes <= limit * LINGER) return [];
  const [largest] = leftovers.toSorted((a, b) => b.memory_bytes - a.memory_bytes);
  const event = { kind: 'leftoversLarge', facts: { bytes, machineBytes, count, largest } };
  return [{ key: 'leftovers-memory', event: bytes > limit ? event : null }];
}
