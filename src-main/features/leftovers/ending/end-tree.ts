import { groupBy } from '../../../contract/collections.ts';
import { processKey } from '../../../contract/processes/process.ts';
import type { TreeOutcome } from '../../../contract/remedies/result.ts';
import type { Member, TreeTarget } from '../../../contract/remedies/target.ts';
import { GRACE_SECS } from '../../../contract/remedies/wording.ts';
import { plural } from '../../../contract/text/quantities.ts';
import { SECOND_MS } from '../../../contract/units.ts';
import { keyOf, refOf, type ObservedProcess } from '../../../core/processes/observation.ts';
import { nameAndCommand, type Scan } from '../../../core/processes/scan.ts';
import { politeSignalFor } from '../../../core/remedies/end-process.ts';
import type { ActContext } from '../../../core/remedies/remedy.ts';
import { isRunning, sendSignal } from '../../../core/remedies/signal.ts';
import { ifPossible } from '../../../system/log.ts';
import { recordSightings } from '../origins/sightings.ts';
import type { View } from './meter.ts';
import { pursuitOf, type Pursuit } from './pursuit.ts';

/** A root that ends its own children gets this long to, since a second signal makes many skip their clean-up. */
const HEAD_START_MS = 500;
/** A child that appears after the signal may be the clean-up itself, so it gets this long to finish. */
const NEWCOMER_MS = 1500;

/** The root first, and each process followed by all that is below it, so that an indented list reads as the tree. */
export function describeMembers(scan: Scan, members: ObservedProcess[], isForced: boolean): Member[] {
  return depthFirst(members).map(({ member, depth }) => ({
    ...refOf(member),
    ...nameAndCommand(scan, member),
    signal: isForced ? 'SIGKILL' : politeSignalFor(member),
    depth,
  }));
}

/** Each parent must come before its children. */
function depthFirst(members: ObservedProcess[]): { member: ObservedProcess; depth: number }[] {
  const ordered: ReturnType<typeof depthFirst> = [];
  const childrenOf = groupBy(members, ({ parentPid }) => parentPid);
  const visited = new Set<ObservedProcess>();
  const visit = (member: ObservedProcess, depth: number): void => {
    if (visited.has(member)) return;
    visited.add(member);
    ordered.push({ member, depth });
    for (const child of childrenOf.get(member.pid) ?? []) visit(child, depth + 1);
  };
  for (const member of members) visit(member, 0);
  return ordered;
}

/** One signal to each member: the root first, so that no supervisor starts another, and last any that is new. */
export async function endTree(target: TreeTarget, context: ActContext<View>): Promise<TreeOutcome> {
  const ending = new Ending(target, context);
  const isForced = target.signal === 'SIGKILL';
  await ending.signal(target.members.slice(0, 1));
  if (!isForced) {
    await ending.watch(HEAD_START_MS, (living) => !living.some((each) => each.pid === target.pid));
  }

  await ending.signal(target.members);
  const deadline = performance.now() + GRACE_SECS * SECOND_MS;
  if (!isForced) await ending.watch(NEWCOMER_MS, (living) => living.length === 0);
  while (ending.living.length > 0 && performance.now() < deadline) {
    await ending.signal(ending.living);
    await ending.look();
  }
  return ending.outcome();
}

class Ending {
  /** By the latest look. */
  living: Member[];
  readonly #target: TreeTarget;
  readonly #context: ActContext<View>;
  readonly #pursuit: Pursuit;
  /** Every member so far, those that have gone included. */
  readonly #members: Map<string, Member>;
  readonly #signalled = new Set<string>();
  #latest: Scan;
  #wasDenied = false;

  constructor(target: TreeTarget, context: ActContext<View>) {
    this.#target = target;
    this.#context = context;
    this.#pursuit = pursuitOf(context);
    this.#members = new Map(target.members.map((member) => [processKey(member), member]));
    this.#latest = context.before;
    this.living = target.members;
  }

  async signal(members: Member[]): Promise<void> {
    for (const member of members) {
      const key = processKey(member);
      const subject = this.#latest.tree.withKey(key);
      if (!subject || this.#signalled.has(key) || !this.#pursuit.maySignal(this.#latest, subject)) continue;
      if (!(await isRunning(this.#context.scanner, member))) continue;
      this.#signalled.add(key);
      if (sendSignal(member, member.signal)?.outcome === 'denied') this.#wasDenied = true;
      // A stopped process would keep the signal pending, and die whenever someone next continued it.
      if (subject.state === 'stopped') sendSignal(member, 'SIGCONT');
    }
  }

  async watch(limitMs: number, isOver: (living: Member[]) => boolean): Promise<void> {
    const deadline = performance.now() + limitMs;
    while (!isOver(this.living) && performance.now() < deadline) await this.look();
  }

  async look(): Promise<void> {
    this.#latest = await this.#pursuit.nextScan();
    const subjects = this.#pursuit.follow(this.#latest, this.#target, [...this.#members.keys()]);
    const newcomers = subjects.filter((each) => !this.#members.has(keyOf(each)));
    for (const member of describeMembers(this.#latest, newcomers, this.#target.signal === 'SIGKILL')) {
      this.#members.set(processKey(member), { ...member, depth: member.depth + 1 });
    }
    this.living = subjects.flatMap((each) => this.#members.get(keyOf(each)) ?? []);
  }

  outcome(): TreeOutcome {
    const { signal } = this.#target;
    const members = [...this.#members.values()];
    if (this.living.length === 0) {
      const others = members.length > 1 ? `, with ${plural(members.length - 1, 'process')} under it` : '';
      const summary = `${signal === 'SIGKILL' ? 'was forced to quit' : 'has ended'}${others}`;
      return { outcome: 'ended', success: true, summary, members };
    }

    this.#rememberSurvivors();
    const outcome = this.#wasDenied ? 'denied' : 'survived';
    return { outcome, success: false, summary: this.#describeSurvival(), members, survivors: this.living };
  }

  #describeSurvival(): string {
    const { size } = this.#members;
    const lead =
      size > 1 ? `has ${this.living.length} of its ${size} processes still running` : 'is still running';
    if (this.#wasDenied) return `${lead}, and may belong to another user`;
    const wasAnySignalled = this.living.some((member) => this.#signalled.has(processKey(member)));
    if (wasAnySignalled) return `${lead} ${GRACE_SECS} s after it was asked to end`;
    return `${lead}, which started meanwhile and ${this.living.length === 1 ? 'was' : 'were'} left alone`;
  }

  /** One with no mark of its own would otherwise drop out of sight, now that its root has gone. */
  #rememberSurvivors(): void {
    const { before } = this.#context;
    const root = before.tree.get(this.#target.pid);
    const origin = root && before.treeOf.get(root)?.origin;
    const isKnown = (member: Member): boolean => {
      const subject = before.tree.withKey(processKey(member));
      return subject !== undefined && before.claims.originOf(subject) !== null;
    };
    const members = this.living.filter((each) => !isKnown(each)).map(processKey);
    if (!origin || members.length === 0) return;
    const sighting = { agent: origin.agent, worktree: origin.worktree, family: [], fed: [], members };
    ifPossible('note what has survived', () =>
      recordSightings('seenByRemedy', [sighting], this.#latest.tree),
    );
  }
}
