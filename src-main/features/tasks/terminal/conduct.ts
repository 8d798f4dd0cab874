import type { Attention } from '../../../contract/tasks/tasks.ts';
import type { HookEvent } from '../hook-events.ts';
import type { Alert } from './alerts.ts';
import { AttentionState } from './attention.ts';
import type { Program } from './program.ts';
import { endsInQuestion, isBlank, showsDialog } from './questions.ts';
import type { View } from './screen.ts';
import { Turn } from './turn.ts';
import { endsInEnter } from './typed-input.ts';

/** What a conduct needs of its session. */
export interface Observed {
  view(): View;
  hasForegroundJob(): boolean;
  onAttention(): void;
  onTurn(): void;
}

/** What an agent is doing, and whether it wants a person: from its hooks, its alerts, its screen and what is typed. */
export class Conduct {
  readonly program: Program;
  readonly turn: Turn;
  wasTypedTo = false;
  /** When its screen last showed something new. */
  changedAt = 0;
  readonly #attention: AttentionState;
  readonly #session: Observed;

  constructor(program: Program, session: Observed) {
    this.program = program;
    this.#session = session;
    this.turn = new Turn(program.hasPrompt, session.onTurn);
    this.#attention = new AttentionState(session.onAttention);
  }

  get attention(): Attention {
    return this.#attention.value;
  }

  get isInTurn(): boolean {
    const { turn, program } = this;
    if (program.startedAt() === null) return true;
    if (program.kind !== 'shell') return turn.isOpen;
    const hasSaidDone = this.attention === 'done' && !turn.isOpen;
    return turn.isVouchedFor || (!hasSaidDone && this.#session.hasForegroundJob());
  }

  /** It was given a prompt, would have said that it took it up, and has not. */
  get owesFirstTurn(): boolean {
    const { kind, hasPrompt } = this.program;
    return kind === 'reporting' && hasPrompt && !this.turn.wasReported && !this.wasTypedTo;
  }

  noteTyping(keys: Buffer): void {
    this.wasTypedTo = true;
    this.turn.noteTyping();
    if (endsInEnter(keys)) this.turn.noteEnter();
    this.#attention.noteTyping();
  }

  /** Just after the Enter of a prompt that Honk typed. */
  noteSent(isQueued: boolean): void {
    if (isQueued) this.turn.noteQueuedPrompt();
    // An agent of a person's own that has hooks will call one again, however quietly it works.
    if (this.program.kind === 'other' && this.turn.wasReported) this.turn.noteWorking('hook');
  }

  noteHook(event: HookEvent): void {
    if (event === 'working') this.turn.noteWorking('hook');
    if (event === 'done') this.turn.noteDone();
    this.#attention.set(event === 'working' ? null : event);
  }

  noteAlert(alert: Alert): void {
    if (alert === 'finished') return this.noteHook('done');
    if (alert !== 'working') return this.#attention.noteAlert(alert);
    // Codex's title also spins while it loads.
    if (!this.turn.hasEverOpened) return;
    this.turn.noteWorking('title');
    this.#attention.set(null);
  }

  noteChange(): void {
    this.changedAt = Date.now();
    this.turn.noteChange();
    this.#attention.noteWork();
  }

  noteStillness(): void {
    if (this.program.startedAt() === null || this.attention === 'needs_you') return;
    if (this.#isHeldBeforeFirstTurn()) this.#attention.set('needs_you');
    // With nothing on its screen, it is still loading.
    else if (!this.owesFirstTurn) this.turn.noteStillness();
  }

  /** As at a menu that asks whether to trust the folder, which comes before any hook can be called. */
  #isHeldBeforeFirstTurn(): boolean {
    const { kind, hasPrompt } = this.program;
    if (kind === 'shell' || this.turn.wasReported) return false;
    const view = this.#session.view();
    if (showsDialog(view)) return true;
    if (this.owesFirstTurn) return !isBlank(view);
    return hasPrompt && !this.wasTypedTo && endsInQuestion(view);
  }
}
