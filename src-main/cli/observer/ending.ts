import { describeEffect } from '../../contract/leaks/wording.ts';
import { refsOf } from '../../contract/processes/process-ref.ts';
import type { EndIntent } from '../../contract/remedies/ending.ts';
import { forceCandidates } from '../../contract/remedies/requests.ts';
import { describeAttempt, describeEnding } from '../../contract/remedies/wording.ts';
import { createScanner } from '../../leaks/scanner.ts';
import { planEnding } from '../../remedies/plan.ts';
import { terminate } from '../../remedies/terminate.ts';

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
