import { sum } from '../../../contract/collections.ts';
import { END_LEFTOVERS } from '../../../contract/leftovers/requests.ts';
import { describeOrigin } from '../../../contract/leftovers/wording.ts';
import type { Mode } from '../../../contract/remedies/plan.ts';
import type { TreeTarget } from '../../../contract/remedies/target.ts';
import { describeSubject } from '../../../contract/remedies/wording.ts';
import { describePorts } from '../../../contract/text/quantities.ts';
import type { ObservedProcess } from '../../../core/processes/observation.ts';
import { nameOf } from '../../../core/processes/scan.ts';
import { politeSignalFor } from '../../../core/remedies/end-process.ts';
import type { Remedy, Step } from '../../../core/remedies/remedy.ts';
import { isOlder } from '../origins/marks.ts';
import { areTogether } from '../origins/repositories.ts';
import { originOf, portsOf, runningAgents } from '../report.ts';
import type { Terminals, Tree } from '../survey.ts';
import { describeMembers, endTree } from './end-tree.ts';
import { leftoverMeter, type View } from './meter.ts';
import { LEFTOVER_REFUSALS, otherThan, whyNoLeftover, type LeftoverRefusal } from './refusals.ts';

/** Well above what a server spends on watching files. */
const BUSY_PERCENT = 10;

/** Whatever the mode, the executor refuses a tree with a protected member. */
const ACTIONS_REACHED: Record<Mode, Tree['action'][]> = {
  unattended: ['clean'],
  clean: ['clean'],
  all: ['clean', 'manual'],
  named: ['clean', 'manual', 'kept'],
  force: ['clean', 'manual', 'kept'],
};

/** Ends a leftover whole. Any of its members names it. */
export function endLeftovers(terminals: Terminals): Remedy<TreeTarget, View> {
  return {
    kind: END_LEFTOVERS,
    verb: { present: 'End', past: 'Ended', endsProcesses: true },
    harm: 'ends',
    refusals: LEFTOVER_REFUSALS,
    meter: leftoverMeter(terminals),

    consider(view, subjects, { mode }) {
      const steps = new Map<ObservedProcess, Step<TreeTarget>>();
      const refusals = new Map<ObservedProcess, LeftoverRefusal>();
      for (const subject of subjects) {
        const tree = view.treeOf.get(subject);
        const refusal = tree ? whyNotEnded(view, tree, mode) : whyNoLeftover(view, subject);
        if (refusal) refusals.set(tree?.root ?? subject, refusal);
        else if (tree) steps.set(tree.root, stepFor(view, tree, mode));
      }
      return { steps, refusals };
    },

    act: endTree,
  };
}

function whyNotEnded(
  view: View,
  { root, members, action, reason }: Tree,
  mode: Mode,
): LeftoverRefusal | null {
  const byName = ['honk', 'watchdog', 'leftovers', 'clean', '--pid', String(root.pid)];
  if (!ACTIONS_REACHED[mode].includes(action)) {
    return { kind: 'notChosen', facts: { reason }, run: action === 'never' ? undefined : byName };
  }
  const paused = members.find((member) => view.debugged.has(member));
  if (!paused || mode === 'force') return null;
  return { kind: 'debugged', facts: otherThan(view, root, paused), run: [...byName, '--force'] };
}

function stepFor(view: View, tree: Tree, mode: Mode): Step<TreeTarget> {
  const isForced = mode === 'force';
  const caution = signOfClient(view, tree);
  const risks = [
    tree.action === 'kept' && `it is kept, since ${tree.reason}`,
    tree.kind === 'agent' && tree.action === 'manual' && tree.reason,
    signOfWork(view, tree),
    signOfAgent(view, tree),
  ].filter((risk) => typeof risk === 'string');
  return {
    reason: `was ${describeOrigin({ ...originOf(tree), kind: tree.kind })}`,
    ...(caution && { caution }),
    ...(risks.length > 0 && { risks }),
    signal: isForced ? 'SIGKILL' : politeSignalFor(tree.root),
    members: describeMembers(view, tree.members, isForced),
    ports: portsOf(view, tree.members),
    memory_bytes: sum(tree.members, (member) => view.memory.get(member) ?? 0),
  };
}

function signOfClient(view: View, { members }: Tree): string | null {
  const connected = members.flatMap((member) => view.sockets.get(member)?.connections ?? []);
  const inUse = portsOf(view, members).filter((port) => connected.includes(port));
  if (inUse.length > 0) return `another program is connected to ${describePorts(inUse)}`;
  const hasLocalClient = members.some((member) => view.sockets.get(member)?.hasLocalClient);
  return hasLocalClient ? 'another program is connected to its Unix socket' : null;
}

function signOfWork({ cpuPercents }: View, tree: Tree): string | null {
  const percent = cpuPercents.get(tree) ?? 0;
  return percent >= BUSY_PERCENT ? `it is still busy, using ${Math.round(percent)}% of a core` : null;
}

/** An agent that resumes a conversation carries on with its servers, and one may start a job in another project. */
function signOfAgent(view: View, { root, kind, origin }: Tree): string | null {
  if (kind !== 'job') return null;
  const heads = runningAgents(view).flatMap(([{ name, head }]) => (name === origin.agent ? [head] : []));
  const named = (head: ObservedProcess): string =>
    describeSubject({ name: nameOf(view, head), pid: head.pid });
  const inProject = heads.find(
    ({ folder }) => folder === root.folder || areTogether(view.repositories, folder, root.folder),
  );
  if (inProject) return `${named(inProject)} works in this project now, and may be using it`;

  const namesItsAgent =
    origin.wasSeen || view.reader.firstHand(root).agents.some(({ pids }) => pids.length > 0);
  const elsewhere = namesItsAgent ? undefined : heads.find((head) => isOlder(head, root));
  return elsewhere ? `${named(elsewhere)} is running in another project, and may have started it` : null;
}
