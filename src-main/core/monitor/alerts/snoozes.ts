import { existsSync } from 'node:fs';
import * as z from 'zod';
import type { Person } from '../../../contract/audit/actors.ts';
import { EVERYTHING } from '../../../contract/monitor/findings.ts';
import { PAUSE_HOLDS, pausedUntil, SNOOZE_HOLDS } from '../../../contract/monitor/pause.ts';
import { errorMessage } from '../../../contract/text/display-text.ts';
import { describeClock } from '../../../contract/text/quantities.ts';
import { HOUR_MS } from '../../../contract/units.ts';
import { readJson } from '../../../system/files.ts';
import { stateFile, writeStateFile } from '../../../system/paths.ts';
import type { History } from '../history/history.ts';

/** Every button and command that snoozes promises "an hour". */
const SNOOZE_MS = HOUR_MS;

const fileSchema = z.object({ version: z.literal(1), until: z.record(z.string(), z.number()) });

/** For the history. */
export interface SnoozeOrigin {
  actor: Person;
  /** What is snoozed, such as "gemini (PID 812)". A pause does not use it. */
  subject: string;
}

/**
 * What the user has asked to be left alone for an hour. Forgetting that could end a process, so it has a file
 * of its own, which no trouble with the history can touch. An old history may hold some too.
 */
export class Snoozes {
  /** Why they will not outlive this process. */
  warning: string | null = null;
  readonly #history: History;
  readonly #until: Map<string, number>;

  constructor(history: History) {
    this.#history = history;
    const saved = readJson(stateFile('snoozes'), fileSchema)?.until ?? {};
    this.#until = new Map([...history.snoozes(), ...Object.entries(saved)]);
  }

  set(keys: string[], snoozed: boolean, origin: SnoozeOrigin): void {
    const now = Date.now();
    const until = snoozed ? now + SNOOZE_MS : now;
    const current = this.current();
    const isChange = snoozed || keys.some((key) => key in current);
    if (isChange) this.#record(keys.includes(EVERYTHING), snoozed ? until : null, origin);
    for (const key of keys) this.#until.set(key, until);
    this.#save();
  }

  /** Saves them again after a failure, or a deletion. */
  keep(): void {
    if (Object.keys(this.current()).length === 0 && this.warning === null) return;
    if (this.warning !== null || !existsSync(stateFile('snoozes'))) this.#save();
  }

  current(): Record<string, number> {
    return Object.fromEntries([...this.#until].filter(([, until]) => until > Date.now()));
  }

  #save(): void {
    // A snooze that was ended early stays in the file for a while, to overrule its copy in an old history.
    const recent = [...this.#until].filter(([, until]) => until > Date.now() - SNOOZE_MS);
    try {
      writeStateFile('snoozes', JSON.stringify({ version: 1, until: Object.fromEntries(recent) }));
      this.warning = null;
    } catch (error) {
      const cause = (error as NodeJS.ErrnoException).code ?? errorMessage(error);
      this.warning = `Pauses and snoozes cannot be saved in ${stateFile('snoozes')} (${cause}), so a restart would lose them.`;
    }
  }

  /** The history then explains a time with no alerts. `until` is null for one that is ended early. */
  #record(isPause: boolean, until: number | null, { actor, subject }: SnoozeOrigin): void {
    const words = isPause ? describePause(until) : describeSnooze(subject, until);
    this.#history.addEvent({ time: Date.now(), kind: isPause ? 'pause' : 'snooze', actor, ...words });
  }
}

function describePause(until: number | null): { title: string; body: string } {
  if (until !== null) return { title: pausedUntil(until), body: `${PAUSE_HOLDS}.` };
  return { title: 'Ended the pause', body: 'Alerts, and what Honk does by itself, go on as before.' };
}

function describeSnooze(subject: string, until: number | null): { title: string; body: string } {
  if (until === null) {
    return { title: `Ended the snooze of ${subject}`, body: 'Honk treats it like any other again.' };
  }
  return { title: `Snoozed ${subject} until ${describeClock(until)}`, body: `${SNOOZE_HOLDS}.` };
}
