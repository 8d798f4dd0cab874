import type { EndIntent } from '../../contract/ending.ts';
import { forceCandidates, refsOf } from '../../contract/finding-groups.ts';
import { describeAttempt, describeEffect, describeEnding } from '../../contract/wording.ts';
import { planEnding } from '../../pty/plan.ts';
import { createScanner } from '../../pty/scanner.ts';
import { terminate } from '../../pty/terminate.ts';

export interface Prompt {
  title: string;
  lines: string[];
  /** A key that goes further, and what it then ends. */
  offer?: { key: string; label: string; intent: EndIntent };
}

/** Asks from a fresh scan, since the cache may be old. */
export async function askToEnd(intent: EndIntent): Promise<Prompt> {
  const plan = planEnding(await (await createScanner()).scan(), intent);
  const [target] = plan.targets;
  if (!target)
    return {
      title: 'It cannot be ended',
      lines: plan.skipped.map(({ reason }) => `That is because ${reason}.`),
    };
  return {
    title: `End ${target.name} (PID ${target.pid})?`,
    lines: [
      describeEffect(plan),
      target.command,
      ...plan.ends.map(({ pid, command }) => `  hangs up PID ${pid}: ${command}`),
    ],
    offer: { key: 'y', label: 'End it', intent },
  };
}

export async function carryOut(intent: EndIntent): Promise<Prompt> {
  const ending = await terminate(await createScanner(), intent, 'observer');
  const survivors = forceCandidates(ending);
  return {
    title: describeEnding(ending),
    lines: [
      ...ending.killed.map((each) => `${each.name} (PID ${each.pid}) ${describeAttempt(each)}.`),
      ...ending.skipped.map(({ pid, reason }) => `PID ${pid} is left alone: ${reason}.`),
    ],
    offer:
      survivors.length > 0
        ? { key: 'F', label: 'Force quit', intent: { mode: 'force', targets: refsOf(survivors) } }
        : undefined,
  };
}
