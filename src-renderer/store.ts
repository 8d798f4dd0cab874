import { create } from 'zustand';
import { totalsOf } from '../src-main/contract/leftovers/folding.ts';
import { isSnoozed, type Destination, type View } from '../src-main/contract/monitor/findings.ts';
import { INITIAL_SNAPSHOT, type Snapshot } from '../src-main/contract/monitor/snapshot.ts';
import type { ProcessRef } from '../src-main/contract/processes/process.ts';
import type { RemedyRequest } from '../src-main/contract/remedies/plan.ts';
import { request, subscribe } from './bridge.ts';
import { useNow } from './clock.ts';
import { revealLeftover } from './leftovers/browsing.ts';
import { chooseTask } from './tasks/chosen-task.ts';
import { useBrowsing } from './terminals/columns.ts';

interface State {
  snapshot: Snapshot;
  /** How many PTYs were in use when this window first had a count. */
  totalAtFirst: number | undefined;
  /** The memory of agents and leftovers then, in bytes. */
  memoryAtFirst: number | undefined;
  view: View;
  /** The process whose details are open. */
  selected: ProcessRef | null;
  /** What the confirm dialog is asking about. */
  confirming: RemedyRequest | null;
  /** Counts the questions, so that each gets a dialog of its own. */
  question: number;
  /** The dialog is at work, or waits for a process to exit, so another question has to wait for it. */
  isDialogHeld: boolean;
  nextQuestion: RemedyRequest | null;
  /** The process whose bug report is open. */
  reporting: ProcessRef | null;
}

export const useStore = create<State>(() => ({
  snapshot: INITIAL_SNAPSHOT,
  totalAtFirst: undefined,
  memoryAtFirst: undefined,
  view: 'overview',
  selected: null,
  confirming: null,
  question: 0,
  isDialogHeld: false,
  nextQuestion: null,
  reporting: null,
}));

export function connect(): void {
  subscribe('snapshot', show);
  subscribe('destination', () => void followDestination());
  void request('snapshot').then(show);
  void followDestination();
  void request('rescan');
}

function show(snapshot: Snapshot): void {
  const { leftovers: seen } = snapshot;
  useStore.setState(({ totalAtFirst, memoryAtFirst }) => ({
    snapshot,
    totalAtFirst: totalAtFirst ?? snapshot.usage?.total_ptys,
    memoryAtFirst:
      memoryAtFirst ?? (seen ? totalsOf([...seen.agents, ...seen.leftovers]).memoryBytes : undefined),
  }));
}

export function goTo(view: View): void {
  useStore.setState({ view });
}

export function select(selected: ProcessRef | null): void {
  // From another view, an old search could hide the row.
  if (useStore.getState().view !== 'terminals') useBrowsing.setState({ query: '', isByProgram: false });
  useStore.setState({ view: 'terminals', selected });
}

/** Null closes the dialog, or goes on to a question that has waited. */
export function askAbout(asked: RemedyRequest | null): void {
  useStore.setState(({ question, nextQuestion }) => ({
    confirming: asked ?? nextQuestion,
    question: question + 1,
    isDialogHeld: false,
    nextQuestion: null,
  }));
}

/** Puts another question in place of the open one, unless that is at work. */
export function askInstead(asked: RemedyRequest): void {
  if (useStore.getState().isDialogHeld) useStore.setState({ nextQuestion: asked });
  else askAbout(asked);
}

export function reportOn(reporting: ProcessRef | null): void {
  useStore.setState({ reporting });
}

async function followDestination(): Promise<void> {
  const destination = await request('takeDestination');
  if (destination) follow(destination);
}

export function follow({ view, confirm, task, process }: Destination): void {
  if (task) chooseTask(task);
  if (view === 'leftovers') revealLeftover(process);
  else if (process) select(process);
  goTo(view);
  // An old question that stayed would be taken for the answer to this click, and end the wrong process.
  if (confirm) askInstead(confirm);
}

/** By the clock, since a snooze may end long before the next scan. */
export function useIsSnoozed(): (key: string | undefined) => boolean {
  const snoozed = useStore((state) => state.snapshot.snoozed);
  const now = useNow();
  return (key) => isSnoozed(snoozed, key, now);
}
