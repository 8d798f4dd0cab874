import { setTimeout as delay } from 'node:timers/promises';
import { sum } from '../../../contract/collections.ts';
import { processKey } from '../../../contract/processes/process.ts';
import { NO_EFFECT, type RemedyRequest } from '../../../contract/remedies/plan.ts';
import type { Attempt, TreeAttempt } from '../../../contract/remedies/result.ts';
import { SECOND_LOOK_MS } from '../../../core/processes/cpu-watch.ts';
import type { ByProcess } from '../../../core/processes/details.ts';
import { keyOf, type ObservedProcess } from '../../../core/processes/observation.ts';
import type { Scanner } from '../../../core/processes/scanner.ts';
import type { ActContext, Measurement, Meter } from '../../../core/remedies/remedy.ts';
import { ifPossible } from '../../../system/log.ts';
import { CpuMeter, SHORTEST_LOOK_MS } from '../cpu-meter.ts';
import { nameOfTree } from '../report.ts';
import { survey, type Survey, type Terminals, type Tree } from '../survey.ts';
import { findSuccessors } from './successors.ts';

/** A survey, with a closer look at the leftovers that a request is about. */
export interface View extends Survey {
  memory: ByProcess<number>;
  /** Of one core, just now. Only a plan has it. */
  cpuPercents: Map<Tree, number>;
  debugged: Set<ObservedProcess>;
}

export function leftoverMeter(terminals: Terminals): Meter<View> {
  return {
    async read(scanner, request, stage) {
      const found = await surveyFor(scanner, terminals, request, stage);
      const wanted = treesWanted(found, request);
      const members = wanted.flatMap((tree) => tree.members);
      const { evidence } = await found.examine(members.filter(({ state }) => state === 'stopped'));
      const debugged = new Set([...evidence.keys()].filter((each) => evidence.get(each)?.isBeingDebugged));
      const memory = await found.details.memory(members);
      const mayBeBusy = stage === 'plan' && request.mode !== 'clean' ? wanted : [];
      return { ...found, memory, debugged, cpuPercents: await measureCpu(scanner, found, mayBeBusy) };
    },
    suspects: ({ trees }) => trees.map(({ root }) => root),
    describe: (view, subject) => (view.treeOf.has(subject) ? { name: nameOfTree(view, subject) } : {}),
    doubtAbout: () => null,
    effectOf: () => NO_EFFECT,
    measure: (context, attempts) => measure(context, attempts, terminals),
  };
}

/** An agent is `clean` only when its CPU time has stood still between two looks. */
async function surveyFor(
  scanner: Scanner,
  terminals: Terminals,
  request: RemedyRequest,
  stage: 'plan' | 'act',
): Promise<Survey> {
  const first = await survey(await scanner.scan(), terminals);
  const restsOnProof = stage === 'act' && ['clean', 'unattended'].includes(request.mode);
  const isCleanAgent = ({ kind, action }: Tree): boolean => kind === 'agent' && action === 'clean';
  if (!restsOnProof || !treesWanted(first, request).some(isCleanAgent)) return first;
  await delay(SECOND_LOOK_MS);
  return survey(await scanner.scan(), terminals, true);
}

function treesWanted({ tree, trees, treeOf }: Survey, { targets }: RemedyRequest): Tree[] {
  if (!targets) return trees;
  const subjects = targets.flatMap(({ pid }) => tree.get(pid) ?? []);
  return [...new Set(subjects.flatMap((subject) => treeOf.get(subject) ?? []))];
}

async function measureCpu(scanner: Scanner, found: Survey, trees: Tree[]): Promise<Map<Tree, number>> {
  if (trees.length === 0) return new Map();
  const meter = new CpuMeter();
  meter.look([...found.treeOf.keys()], found.observation.takenAt);
  await delay(SHORTEST_LOOK_MS);
  const { tree: later, observation } = await scanner.scan('quick');
  const cpuPercentOf = meter.look([], observation.takenAt);
  const percentOf = ({ root }: Tree): number => {
    const now = later.withKey(keyOf(root));
    return now ? sum([now, ...later.descendants(now)], cpuPercentOf) : 0;
  };
  return new Map(trees.map((tree) => [tree, percentOf(tree)]));
}

async function measure(
  { scanner, before }: ActContext<View>,
  attempts: Attempt[],
  terminals: Terminals,
): Promise<Measurement> {
  const trees = attempts.filter((attempt) => 'members' in attempt);
  const hasPorts = trees.some(({ ports }) => ports.length > 0);
  const readPorts = (): Promise<Set<number>> => before.details.listeningPorts();
  const listening = hasPorts ? await ifPossible('see which ports are free', readPorts) : new Set<number>();

  const after = await ifPossible('look for new copies', async () =>
    survey(await scanner.scan('quick'), terminals),
  );
  const successorsOf = after && findSuccessors(before, after);

  const measured = trees.map((attempt) => ({
    ...attempt,
    freed_ports: listening && attempt.ports.filter((port) => !listening.has(port)),
    freed_bytes: bytesFreedBy(before, attempt),
    successors: successorsOf?.(attempt),
  }));
  const ports = new Set(measured.flatMap((each) => each.freed_ports ?? []));
  const freed_ports = [...ports].toSorted((a, b) => a - b);
  const freed_bytes = sum(measured, (each) => each.freed_bytes);
  return { attempts: measured, figures: { freed_ptys: 0, freed_ports, freed_bytes } };
}

function bytesFreedBy({ tree, memory }: View, { success, members, survivors }: TreeAttempt): number {
  const remaining = new Set((success ? [] : (survivors ?? members)).map(processKey));
  const gone = members.map(processKey).filter((key) => !remaining.has(key));
  return sum(
    gone.flatMap((key) => tree.withKey(key) ?? []),
    (member) => memory.get(member) ?? 0,
  );
}
