import type { Left } from '../../../contract/remedies/details.ts';
import { putInWords, type Tagged, type TaggedIn } from '../../../contract/text/phrasebook.ts';
import type { ObservedProcess } from '../../../core/processes/observation.ts';
import { nameOf, whyProtected, type Scan } from '../../../core/processes/scan.ts';
import type { Refusal } from '../../../core/remedies/remedy.ts';
import type { Verdict } from '../findings/verdicts.ts';

interface Part {
  name: string;
  pid: number;
  protection: string;
}

/** Why a remedy leaves a process alone, in words that follow "since". */
export const TERMINAL_REFUSALS = {
  // Ending.
  notClean: ({ why }: Verdict) => why,
  debugged: () =>
    'a debugger has paused it, so a signal would wait and end it later. Detach the debugger first',
  harmfulTogether: ({ objection }: { objection: string }) => `with the others, ${objection}`,
  neitherEndedNorReleased: ({ end, release }: { end: Tagged; release: Tagged }): string =>
    `${putInWords(TERMINAL_REFUSALS, end)}. Nor can its terminals be freed, since ${putInWords(TERMINAL_REFUSALS, release)}`,

  // Releasing.
  unreadable: () => 'Honk may not see its open files',
  noLeak: () => 'it holds no leaked terminal',
  noFinding: () => 'it is not a suspected leak',
  inDoubt: ({ doubt }: { doubt: string }) => doubt,
  inGroup: () => 'it is one of a group, whose terminals are freed only when you choose that group',
  noAgent: () => 'it is not a known agent, so its terminals are freed only when you choose it',
  needsPerson: () => 'it is not a known agent, so only you can have its terminals freed',
  noAccess: ({ obstacles }: { obstacles: (string | null)[] }) => obstacles.join(', and '),
  inspectorNotChosen: ({ obstacle }: { obstacle: string | null }) =>
    `${obstacle}, and Node’s inspector is used only when you choose it`,
  tooFew: ({ left, count }: { left: Left[]; count: number }) =>
    [...left.map(({ reason }) => reason), ...(count > 0 ? [describeKeepers(count)] : [])].join('; '),

  // Restarting.
  notMac: () => 'only macOS can ask an app to quit',
  otherUser: () => 'it belongs to another user',
  stopped: () => 'it is stopped, and has to be continued first',
  appPartProtected: ({ name, pid, protection }: Part) =>
    `${name} (PID ${pid}) would quit too, and ${protection}`,
  taskPartProtected: ({ name, pid, protection }: Part) =>
    `${name} (PID ${pid}) would end too, and ${protection}`,
  outlivesHangup: ({ task }: { task: string }) =>
    `stopping task ${task} would not end it, so it may outlive the restart`,
  strayedFromTask: ({ task }: { task: string }) =>
    `it came from ${task}, but is not under that task’s running agent`,
  inOwnTerminal: () => 'it runs in your own terminal, where only you can start it again',
  notRestartable: () =>
    'it is not part of a running task or macOS app, which is all that Honk can start again',

  // Closing tmux sessions.
  notTmux: () => 'it is not a tmux server',
  tmuxSilent: () => 'it is not a tmux server of yours that answers on its socket',
  sessionsStay: ({ left }: { left: Left[] }) =>
    left.map(({ what, reason }) => `${what} stays, as ${reason}`).join('; '),
  noneForgotten: () =>
    'each of its sessions is attached, runs something, may be waiting for an answer, was used recently or is protected',
};

export type TerminalRefusal = Refusal<TaggedIn<typeof TERMINAL_REFUSALS>>;
export type Refusals = Map<ObservedProcess, TerminalRefusal>;

function describeKeepers(count: number): string {
  if (count === 1) return 'only one of its terminals could be freed, and Honk has to keep one open';
  return `only ${count} of its terminals could be freed, and Honk has to keep one of each kind open`;
}

/** The first of the processes that would go along which may not be ended, as the facts of a refusal. */
export function protectedPart(scan: Scan, parts: ObservedProcess[]): Part | null {
  for (const part of parts) {
    const protection = whyProtected(scan, part);
    if (protection) return { name: nameOf(scan, part), pid: part.pid, protection };
  }
  return null;
}

/** For `run` in a refusal. */
export function commandFor(verb: string, subjects: ObservedProcess[]): string[] {
  return ['honk', 'watchdog', 'pty', verb, ...subjects.flatMap(({ pid }) => ['--pid', String(pid)])];
}
