import type { RemedyRequest } from '../../contract/remedies/plan.ts';
import type { Attempt } from '../../contract/remedies/result.ts';
import { usablePool } from '../../contract/terminals/pool.ts';
import { plural } from '../../contract/text/quantities.ts';
import * as remedies from '../../core/operations/remedies.ts';
import { refOf, type ObservedProcess } from '../../core/processes/observation.ts';
import { LOWEST_ENDABLE_PID } from '../../core/processes/protection.ts';
import { createScanner, type Scanner } from '../../core/processes/scanner.ts';
import { readRecentAudit } from '../../core/remedies/audit.ts';
import { FEATURES } from '../../features/features.ts';
import type { Assessment } from '../../features/terminals/assessment/assessment.ts';
import { assess } from '../../features/terminals/assessment/closer-look.ts';
import { readUsage } from '../../features/terminals/findings/usage.ts';
import { LEAKED_PTYS } from './leak.ts';
import { Leaker } from './leaker.ts';
import { Lack } from './step.ts';

const ROUTE = 'self-test';
/** The test never takes the last PTYs, which the user may need for a terminal. */
const SPARE_PTYS = 2;

/** A leaker, as it runs and as a scan saw it. */
export interface Trial {
  leaker: Leaker;
  subject: ObservedProcess;
  assessment: Assessment;
  scanner: Scanner;
}

export async function requireFreePtys(scanner: Scanner, wanted: number): Promise<void> {
  const { used, max } = usablePool(await readUsage(scanner));
  const free = Math.max(0, max - used);
  const needed = wanted + SPARE_PTYS;
  if (free < needed) {
    throw new Lack(`only ${plural(free, 'more terminal')} can be opened, and this needs ${needed}`);
  }
}

/** Each step gets a new leaker, so that one step's failure is not also the next one's. */
export async function withLeaker(
  folder: string,
  work: (trial: Trial) => Promise<string>,
  nodeFlags: string[] = [],
): Promise<string> {
  const scanner = await createScanner();
  await requireFreePtys(scanner, LEAKED_PTYS);
  const leaker = new Leaker(folder, nodeFlags);
  try {
    await leaker.requireWell();
    const assessment = await assess(await scanner.scan());
    const subject = assessment.ledger.tree.all.find(({ pid }) => pid === leaker.pid);
    if (!subject) throw new Error('the scan did not list the test program');
    return await work({ leaker, subject, assessment, scanner });
  } finally {
    await leaker.discard();
  }
}

export function requireEndable(what: string, pid: number): void {
  if (pid < LOWEST_ENDABLE_PID) {
    throw new Lack(`the ${what} got PID ${pid}, and Honk acts on none below ${LOWEST_ENDABLE_PID}`);
  }
}

export function contextOf(scanner: Scanner): Parameters<typeof remedies.apply.run>[1] {
  return { scanner, route: ROUTE, features: async () => FEATURES };
}

/** Plans and applies a remedy to the leaker alone, as a command does. Rejects unless it worked and was audited. */
export async function applyToLeaker(
  { subject, scanner }: Trial,
  terms: Pick<RemedyRequest, 'remedy' | 'routes'>,
): Promise<Attempt> {
  requireEndable('leaker', subject.pid);
  const context = contextOf(scanner);
  const plan = await remedies.plan.run({ ...terms, mode: 'named', targets: [refOf(subject)] }, context);
  const { attempts, skipped, revised } = await remedies.apply.run({ plan }, context);
  const [attempt] = attempts;
  if (!attempt) throw new Error(`Honk left the test program alone: ${skipped[0]?.reason ?? revised?.change}`);
  if (!attempt.success) throw new Error(`the test program ${attempt.summary}`);

  const entries = readRecentAudit().filter(({ pid }) => pid === subject.pid);
  const events = entries.map(({ event }) => event).join();
  if (events !== 'intent,outcome') throw new Error('Honk’s audit trail lacks a record of what it did');
  return attempt;
}

export function requireFreed({ freed_ptys: freed = 0 }: Attempt, expected: number): void {
  if (freed !== expected) {
    throw new Error(`it freed ${plural(freed, 'terminal')}, and should have freed ${expected}`);
  }
}
