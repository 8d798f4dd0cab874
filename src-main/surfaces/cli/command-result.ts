import type { Envelope, NextStep } from '../../contract/cli/envelope.ts';
import type { Page } from './render/page.ts';

export const EXIT = { ok: 0, usage: 2, prerequisite: 10, system: 30, internal: 50 } as const;

/** What a command has to say, from which both the envelope and the human output are made. */
export interface CommandResult {
  /** The last part of the envelope's `code`. */
  code: string;
  summary: string;
  facts?: Record<string, unknown>;
  commands?: Envelope['commands'];
  changed?: boolean;
  next?: NextStep[];
  exitCode?: number;
  /** For an exit code of 1, which elsewhere is an answer and not a failure. */
  failed?: boolean;
  /** Without it, people get the summary. */
  render?: (page: Page) => void | Promise<void>;
}

/** A failure that the user can act on. */
export class CommandError extends Error {
  readonly result: CommandResult;

  constructor(exitCode: number, code: string, message: string, next: NextStep[] = []) {
    super(message);
    this.result = { code, summary: message, exitCode, next };
  }
}

export function usageError(message: string): CommandError {
  return new CommandError(EXIT.usage, 'usage_error', message);
}

export function ptyStep(summary: string, ...words: string[]): NextStep {
  return { run: ['honk', 'watchdog', 'pty', ...words], summary };
}
