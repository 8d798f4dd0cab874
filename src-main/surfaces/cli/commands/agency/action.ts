import { JSONRPCErrorException } from 'json-rpc-2.0';
import { isLive, statusName, type TaskOutcome } from '../../../../contract/tasks/tasks.ts';
import { errorMessage, escapeControls } from '../../../../contract/text/display-text.ts';
import type { Tagged } from '../../../../contract/text/phrasebook.ts';
import { shellText } from '../../../../contract/text/shell.ts';
import { refusalIn, reword, type Rewording } from '../../../../features/tasks/refusals/refusal.ts';
import { CommandError, type CommandResult } from '../../command-result.ts';
import type { Run } from '../../definition.ts';

type Work<Flags> = (flags: Flags, operand: string, ...more: string[]) => Promise<CommandResult | number>;
type Facts = Record<string, unknown> & { notes?: string[] };

/** For the messages that the wire format fixes, and that say nothing to a person. */
const FOR_PEOPLE: Rewording = {
  cannotStart: ({ status }) => `this task is ${isLive(status) ? 'already running' : status}`,
  cannotStop: () => 'this task is not running',
  hostDidNotStart: ({ cause }) => `Honk’s background process for tasks could not be started: ${cause}`,
};

/** Gives a command the failure line that scripts around `agency` expect. Only JSON has the error's code. */
export function action<Flags>(name: string, work: Work<Flags>): Run<Flags> {
  return (flags, [operand = '', ...more]) =>
    work(flags, operand, ...more).catch((error: unknown): CommandResult => {
      if (error instanceof CommandError) return error.result;
      const code = error instanceof JSONRPCErrorException ? error.code : null;
      const prefix = code === null ? '' : `rpc ${code}: `;
      const hint = hintFor(error, operand);
      return {
        code: 'failed',
        summary: `${name} failed: ${prefix}${errorMessage(error)}`,
        exitCode: 1,
        failed: true,
        facts: { rpc_code: code, refusal: refusalIn(error) ?? undefined, leftovers: leftoversIn(error) },
        render: () => {
          // Piped, the failure stays the one line that scripts know.
          const plain = process.stderr.isTTY ? reword(error, FOR_PEOPLE) : null;
          process.stderr.write(`${name} failed: ${errorMessage(plain ?? error)}\n`);
          if (hint && process.stderr.isTTY) printNotes([hint]);
        },
      };
    });
}

/** So that a script need not read PIDs and ports out of a sentence. */
function leftoversIn(error: unknown): unknown {
  const facts = Object(refusalIn(error)?.facts);
  const ofObstacles = (facts.obstacles ?? []).map((obstacle: Tagged) => Object(obstacle.facts).leftovers);
  return facts.leftovers ?? ofObstacles.find(Boolean);
}

/** A result whose output is exactly one line, never wrapped, since scripts read it. Its notes go to stderr. */
export function oneLine(text: string, facts: Facts, changed: boolean): CommandResult {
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

/** As "1 fix-login Committed". */
export function told(task: TaskOutcome & Facts, what: string, changed = true): CommandResult {
  return oneLine(`${task.id} ${task.slug} ${what}`, task, changed);
}

export function changedTo(task: TaskOutcome): CommandResult {
  return told(task, statusName(task.status));
}

export function printNotes(notes: string[]): void {
  for (const note of notes) process.stderr.write(`${escapeControls(note)}\n`);
}

/** The wire format fixes some terse messages, so what to do about each is said beside it. */
export function hintFor(error: unknown, operand: string): string | null {
  const task = shellText([operand]);
  return reword(error, {
    taskNotFound: () => 'List the tasks with: honk agency status --all',
    baseNotFound: () => 'Make it, or name another: with --base-branch, or as base_branch in the task’s file.',
    cannotStart: ({ status }) =>
      isLive(status)
        ? `See it with: honk agency attach ${task}`
        : `To work on it again, use: honk agency start --again ${task}`,
    hostDidNotStart: () => 'Try: honk agency daemon start',
    notRunning: ({ status }) =>
      status === 'draft'
        ? `Start it with: honk agency start ${task}`
        : `See its last screen with: honk agency logs ${task}`,
  });
}
