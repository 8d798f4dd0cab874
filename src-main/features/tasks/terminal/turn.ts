/** An agent takes up a prompt from its queue well within this, and its screen moves as it does. */
const QUEUED_PROMPT_MS = 3000;

/** Whether an agent is at work on a prompt: by its own word where it gives that, and otherwise by its screen. */
export class Turn {
  isOpen: boolean;
  /** It has had a prompt, or an Enter that may have been one. */
  hasEverOpened: boolean;
  /** The agent has said, at least once, that a turn began or ended. */
  wasReported = false;
  /** A hook said that it works, and no key can have interrupted it since. */
  isVouchedFor = false;
  readonly #onChange: () => void;
  #hasQueuedPrompt = false;
  #awaitsQueued?: NodeJS.Timeout;

  constructor(hasPrompt: boolean, onChange: () => void) {
    this.isOpen = hasPrompt;
    this.hasEverOpened = hasPrompt;
    this.#onChange = onChange;
  }

  noteTyping(): void {
    this.isVouchedFor = false;
  }

  noteEnter(): void {
    this.#set(true);
  }

  /** The turn that is under way may end before the agent takes this prompt up. */
  noteQueuedPrompt(): void {
    this.#hasQueuedPrompt = true;
  }

  noteWorking(source: 'hook' | 'title'): void {
    this.wasReported = true;
    if (source === 'hook') this.isVouchedFor = true;
    this.#set(true);
  }

  noteDone(): void {
    const mayGoOn = this.#hasQueuedPrompt;
    this.wasReported = true;
    this.isVouchedFor = false;
    this.#hasQueuedPrompt = false;
    this.#set(mayGoOn);
    if (mayGoOn) this.#awaitsQueued = setTimeout(() => this.#set(false), QUEUED_PROMPT_MS).unref();
  }

  noteChange(): void {
    this.#awaitsQueued?.refresh();
  }

  /** The only sign of the end of a turn that was interrupted, or whose agent has no hooks. */
  noteStillness(): void {
    if (this.isVouchedFor) return;
    this.#hasQueuedPrompt = false;
    this.#set(false);
  }

  #set(isOpen: boolean): void {
    clearTimeout(this.#awaitsQueued);
    this.#awaitsQueued = undefined;
    this.isOpen = isOpen;
    this.hasEverOpened ||= isOpen;
    this.#onChange();
  }
}
