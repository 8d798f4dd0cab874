import { setTimeout as delay } from 'node:timers/promises';
import { groupBy } from '../../../contract/collections.ts';
import { processKey } from '../../../contract/processes/process.ts';
import { processesOf, type TreeTarget } from '../../../contract/remedies/target.ts';
import { keyOf, type ObservedProcess } from '../../../core/processes/observation.ts';
import type { Scan } from '../../../core/processes/scan.ts';
import { whyForbidden } from '../../../core/remedies/refusals.ts';
import type { ActContext } from '../../../core/remedies/remedy.ts';
import { rememberBy } from '../../../system/remember.ts';
import { findExemption } from '../verdicts/exemptions.ts';
import type { View } from './meter.ts';

/** Most processes are gone within one of these, and a person sees no delay. */
const BETWEEN_SCANS_MS = 50;

const bySession = rememberBy(
  (scan: Scan) => scan,
  ({ tree }) => groupBy(tree.all, ({ sessionId }) => sessionId),
);

/** Follows the trees of one plan while they end. They share it, so that a thousand cost no more scans than one. */
export class Pursuit {
  readonly #context: ActContext<View>;
  /** The sessions that held nothing but the plan's processes, by the PID of the tree that answers for them. */
  readonly #sessions = new Map<number, number[]>();
  #next: Promise<Scan> | null = null;

  constructor(context: ActContext<View>) {
    this.#context = context;
    const { before, plan } = context;
    const rootOf = new Map(
      plan.targets.flatMap((target) => processesOf(target).map((each) => [processKey(each), target.pid])),
    );
    for (const [sessionId, subjects] of bySession(before)) {
      const [root, ...others] = subjects.map((each) => rootOf.get(keyOf(each)));
      if (sessionId === undefined || root === undefined || others.includes(undefined)) continue;
      this.#sessions.set(root, [...(this.#sessions.get(root) ?? []), sessionId]);
    }
  }

  /** A scan that begins after this call. */
  nextScan(): Promise<Scan> {
    this.#next ??= delay(BETWEEN_SCANS_MS).then(() => {
      this.#next = null;
      return this.#context.scanner.scan('quick');
    });
    return this.#next;
  }

  /** The members that still live, and whatever they have started since. */
  follow(scan: Scan, target: TreeTarget, memberKeys: string[]): ObservedProcess[] {
    const known = memberKeys.flatMap((key) => scan.tree.withKey(key) ?? []);
    const sessions = this.#sessions.get(target.pid) ?? [];
    const orphans = sessions.flatMap((sessionId) => this.#orphansIn(scan, sessionId));
    const withDescendants = [...known, ...orphans].flatMap((each) => [each, ...scan.tree.descendants(each)]);
    return [...new Set(withDescendants)];
  }

  /** The plan has vouched for its members. A newcomer, and all above it, must pass the same checks now. */
  maySignal(scan: Scan, subject: ObservedProcess): boolean {
    const isNew = (each: ObservedProcess): boolean => !this.#context.before.tree.withKey(keyOf(each));
    const line = [subject, ...scan.tree.ancestors(subject)].filter(isNew).toReversed();
    if (!line.includes(subject)) return true;
    const isAgent = (each: ObservedProcess): boolean => scan.label(each).kind === 'agent';
    const isForbidden = whyForbidden(scan, { harm: 'ends' }, subject, this.#context.plan.mode) !== null;
    return !isForbidden && findExemption(scan, line, new Map(), isAgent) === null;
  }

  /** A session is joined only by birth, so a newcomer in one of ours is a member's child, whoever has adopted it. */
  #orphansIn(scan: Scan, sessionId: number): ObservedProcess[] {
    const { tree: before } = this.#context.before;
    const newcomers = (bySession(scan).get(sessionId) ?? []).filter((each) => !before.withKey(keyOf(each)));
    const isIdReused = newcomers.some(({ leadsSession }) => leadsSession);
    return isIdReused
      ? []
      : newcomers.filter(({ parentPid }) => scan.tree.get(parentPid)?.sessionId !== sessionId);
  }
}

export const pursuitOf: (context: ActContext<View>) => Pursuit = rememberBy(
  (context) => context,
  (context) => new Pursuit(context),
);
