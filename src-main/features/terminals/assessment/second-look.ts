import { setTimeout as delay } from 'node:timers/promises';
import { SECOND_LOOK_MS } from '../../../core/processes/cpu-watch.ts';
import type { Scanner } from '../../../core/processes/scanner.ts';
import { judgedLeaks } from '../findings/judge.ts';
import type { Pty } from '../ledger/ledger.ts';
import type { Assessment } from './assessment.ts';
import { assess } from './closer-look.ts';

/** A full scan to plan from, for these processes or else for every finding. None is `clean` on one look. */
export async function assessToAct(
  scanner: Scanner,
  pids?: number[],
  wantsInspector = false,
): Promise<Assessment> {
  const purpose = { namedPids: pids ?? [], wantsInspector };
  const first = await assess(await scanner.scan(), purpose);
  if (!needsSecondLook(first, pids)) return first;

  await delay(SECOND_LOOK_MS);
  return withoutSingleLooks(await assess(await scanner.scan(), purpose));
}

/** The same, and it marks the PTYs that have not been leaked in both looks. */
export async function assessToRelease(scanner: Scanner, namedPids: number[]): Promise<Assessment> {
  const first = await assess(await scanner.scan(), { namedPids, wantsInspector: false });
  await delay(SECOND_LOOK_MS);
  const second = await assess(await scanner.scan(), { namedPids, wantsInspector: true });
  return { ...withoutSingleLooks(second), freshLeaks: leakedOnlyIn(second, first) };
}

function needsSecondLook(assessment: Assessment, pids: number[] | undefined): boolean {
  const { label, cpuUse } = assessment;
  return [...judgedLeaks(assessment)].some(([subject, { action }]) => {
    const isAskedAbout = pids?.includes(subject.pid) ?? true;
    const isCleanAgent = action === 'clean' && label(subject).kind === 'agent';
    return isAskedAbout && isCleanAgent && cpuUse.get(subject) !== 'still';
  });
}

/** An agent that turned up only for the second look has not been watched at all. */
function withoutSingleLooks(assessment: Assessment): Assessment {
  return { ...assessment, cpuUse: new Map([...assessment.cpuUse].filter(([, use]) => use !== 'seen once')) };
}

/** A program that opens a PTY for each command has one with no user at almost any moment, often at one index. */
function leakedOnlyIn(later: Assessment, earlier: Assessment): Assessment['freshLeaks'] {
  const leaks = ({ ledger }: Assessment): Pty[] => ledger.ptys.filter(({ state }) => state === 'leaked');
  const stamps = new Map(leaks(earlier).map(({ id, node }) => [id, node?.stamp]));
  const fresh = leaks(later).filter(({ id, node }) => !stamps.has(id) || stamps.get(id) !== node?.stamp);
  return new Set(fresh.map(({ id }) => id));
}
