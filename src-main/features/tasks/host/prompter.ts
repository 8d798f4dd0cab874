import { setTimeout as delay } from 'node:timers/promises';
import { isLive } from '../../../contract/tasks/tasks.ts';
import { SECOND_MS } from '../../../contract/units.ts';
import { createSerial } from '../../../system/serial.ts';
import type { Integration } from '../agents/integration.ts';
import { refusal } from '../refusals/refusal.ts';
import { hasAppeared, keystrokesFor } from '../terminal/paste.ts';
import { showsDialog, wordsOf } from '../terminal/questions.ts';
import type { Session } from '../terminal/session.ts';
import { untilScreen } from '../terminal/until.ts';
import { untilReady } from './readiness.ts';

/** Room for an agent to draw 100 kB on a busy machine. */
const ECHO_LIMIT_MS = 10_000;
/** Enough for an agent to draw one frame. A dialog may never show the text, so a forced answer waits no longer. */
const REDRAW_LIMIT_MS = 2 * SECOND_MS;
/** Agents take an Enter that follows a paste closely for a part of it, and a key that follows Escape for Alt. */
const BETWEEN_KEYS_MS = 300;
/** An agent may open a dialog just after its turn, so its screen has to be still for this long first. */
const AFTER_TURN_MS = 500;
const ENTER = '\r';
const ESCAPE = '\x1b';

export interface Delivery {
  text: string;
  force: boolean;
  /** Type nothing while a turn is under way. */
  needsOwnTurn: boolean;
  /** It is heeded until the text is typed. After that, leaving would only strand it in the input. */
  signal: AbortSignal;
}

interface Recipient {
  session: Session;
  name: string;
  integration?: Integration;
}

/** Gives one agent its prompts, one after another. */
export class Prompter {
  readonly #run: Recipient;
  readonly #inOrder = createSerial();

  constructor(run: Recipient) {
    this.#run = run;
  }

  /** Resolves with its notes once Enter is pressed. With null, nothing was typed: the agent has ended, or is in a turn. */
  async deliver(delivery: Delivery): Promise<string[] | null> {
    // Outside the line, so that a long set-up holds no caller past its own time limit.
    await untilReady(this.#run.session, delivery.signal);
    return this.#inOrder(async () => {
      const { force, needsOwnTurn, signal } = delivery;
      const { session, name: task } = this.#run;
      const sinceChangeMs = Date.now() - session.conduct.changedAt;
      if (session.attention === 'done') await delay(Math.max(0, AFTER_TURN_MS - sinceChangeMs));
      signal.throwIfAborted();
      if (!this.#isOpen) return null;
      const isAsking = session.attention === 'needs_you';
      if (isAsking && !force) throw refusal('needsYou', { task });
      if (needsOwnTurn && session.isInTurn && !isAsking) return null;

      const notes = await this.#declineOffer();
      if (this.#showsDialog && !force) throw refusal('showsDialog', { task });
      const isAnswer = isAsking || this.#showsDialog;
      const isChoice = isAnswer && delivery.text.length === 1 && session.conduct.program.kind === 'reporting';
      await (isChoice ? this.#choose(delivery.text) : this.#submit(delivery, isAnswer));
      return notes;
    });
  }

  get #isOpen(): boolean {
    const { status, isHungUp } = this.#run.session;
    return isLive(status) && !isHungUp;
  }

  /** At a shell, what looks like one is the output of a command. */
  get #showsDialog(): boolean {
    const { conduct, screen } = this.#run.session;
    return conduct.program.kind !== 'shell' && showsDialog(screen.view());
  }

  async #declineOffer(): Promise<string[]> {
    const { session, integration } = this.#run;
    const offer = integration?.offer;
    const isOffered = (): boolean =>
      offer?.screen.test(session.screen.view().rows.join('\n').trim()) ?? false;
    if (!offer || session.isInTurn || !isOffered()) return [];
    this.#type(ESCAPE);
    await untilScreen(session, () => !isOffered(), ECHO_LIMIT_MS);
    await delay(BETWEEN_KEYS_MS);
    return [offer.note];
  }

  async #submit({ text, force }: Delivery, isAnswer: boolean): Promise<void> {
    const { session, name: task } = this.#run;
    const { conduct, screen } = session;
    const before = screen.view();
    const { takesPastes } = before;
    const isPrompt = conduct.program.kind === 'reporting' && !isAnswer;
    const { first, shown, rest } = keystrokesFor(text, { takesPastes, isPrompt });
    const shows = (): boolean => hasAppeared(shown, before, screen.view());
    this.#type(first);
    await untilScreen(session, shows, isAnswer ? REDRAW_LIMIT_MS : ECHO_LIMIT_MS);
    if (takesPastes) {
      await delay(BETWEEN_KEYS_MS);
      await untilScreen(session, shows, REDRAW_LIMIT_MS);
    }

    if (!this.#isOpen) throw refusal('endedBeforeEnter', { task });
    // In mid-turn, a question can come up at any moment. Not even force was meant for that one.
    const isAskingAnew = session.attention === 'needs_you' || (!isAnswer && this.#showsDialog);
    if (isAskingAnew) throw refusal('askedBeforeEnter', { task });
    if (!force && !shows()) throw refusal('textNotShown', { task });
    const isQueued = session.isInTurn && !isAnswer;
    this.#type(`${rest}${ENTER}`);
    conduct.noteSent(isQueued);
  }

  /** A menu ignores a paste, and may take the key alone for its answer. Enter would then reach the next question. */
  async #choose(key: string): Promise<void> {
    const { session } = this.#run;
    const before = session.screen.view();
    const hasMovedOn = (): boolean => wordsOf(session.screen.view()) !== wordsOf(before);
    this.#type(key);
    await untilScreen(session, hasMovedOn, REDRAW_LIMIT_MS);
    if (session.attention !== 'needs_you' && !hasMovedOn()) this.#type(ENTER);
  }

  #type(keys: string): void {
    if (!this.#run.session.write(Buffer.from(keys))) throw refusal('inputUnread');
  }
}
