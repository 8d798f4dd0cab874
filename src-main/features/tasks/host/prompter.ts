import { setTimeout as delay } from 'node:timers/promises';
import { isLive } from '../../../contract/tasks/tasks.ts';
import { SECOND_MS } from '../../../contract/units.ts';
import { createSerial } from '../../../system/serial.ts';
import { refusal } from '../refusals/refusal.ts';
import { asPaste, hasAppeared } from '../terminal/paste.ts';
import type { Session } from '../terminal/session.ts';
import { untilSession } from '../terminal/until.ts';

/** Room for an agent to draw 100 kB on a busy machine. */
const ECHO_LIMIT_SECS = 10;
/** Agents take an Enter that follows a paste closely for a part of it. */
const BEFORE_ENTER_MS = 300;

export interface Delivery {
  text: string;
  force: boolean;
  signal: AbortSignal;
}

/** Gives one agent its prompts, one after another. */
export class Prompter {
  readonly #run: { session: Session; name: string };
  readonly #inTurn = createSerial();

  constructor(run: { session: Session; name: string }) {
    this.#run = run;
  }

  deliver({ text, force, signal }: Delivery): Promise<void> {
    const { session, name: task } = this.#run;
    return this.#inTurn(async () => {
      signal.throwIfAborted();
      if (session.attention === 'needs_you' && !force) throw refusal('needsYou', { task });
      const before = session.screen.view();
      session.write(Buffer.from(before.takesPastes ? asPaste(text) : text));
      const shows = (): boolean => hasAppeared(text, before, session.screen.view());
      await untilSession(session, shows, AbortSignal.timeout(ECHO_LIMIT_SECS * SECOND_MS));
      await delay(BEFORE_ENTER_MS);
      if (!isLive(session.status) || !(force || shows())) throw refusal('textNotShown', { task });
      session.write(Buffer.from('\r'));
    });
  }
}
