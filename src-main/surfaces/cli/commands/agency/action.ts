import { JSONRPCErrorException } from 'json-rpc-2.0';
import { errorMessage, escapeControls } from '../../../../contract/text/display-text.ts';
import type { CommandResult } from '../../command-result.ts';
import { hintFor } from './hints.ts';

/** Gives a command the failure line that scripts around `agency` expect. Only JSON has the error's code. */
export function action<Flags>(
  name: string,
  work: (flags: Flags, operand: string) => Promise<CommandResult | number>,
): (flags: Flags, operands: string[]) => Promise<CommandResult | number> {
  return (flags, [operand = '']) =>
    work(flags, operand).catch((error: unknown): CommandResult => {
      const code = error instanceof JSONRPCErrorException ? error.code : null;
      const prefix = code === null ? '' : `rpc ${code}: `;
      const hint = hintFor(error, operand);
      return {
        code: 'failed',
        summary: `${name} failed: ${prefix}${errorMessage(error)}`,
        exitCode: 1,
        failed: true,
        facts: { rpc_code: code },
        render: () => {
          process.stderr.write(`${name} failed: ${errorMessage(error)}\n`);
          // Piped, the failure stays the one line that scripts know.
          if (hint && process.stderr.isTTY) printNotes([hint]);
        },
      };
    });
}

/** A result whose output is exactly one line, never wrapped, since scripts read it. Its notes go to stderr. */
export function oneLine(
  text: string,
  facts: Record<string, unknown> & { notes?: string[] },
  changed: boolean,
): CommandResult {
  const summary = escapeControls(text);
  return {
    code: 'ok',
    summary,
    facts,
    changed,
    render: () => {
      process.stdout.write(`${summary}\n`);
      printNotes(facts.notes ?? []);
    },
  };
}

export function printNotes(notes: string[]): void {
  for (const note of notes) process.stderr.write(`${escapeControls(note)}\n`);
}
