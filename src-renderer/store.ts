import { create } from 'zustand';
import { INITIAL_SNAPSHOT, type Snapshot, type View } from '../src-main/contract/monitor/snapshot.ts';
import type { ProcessRef } from '../src-main/contract/processes/process-ref.ts';
import type { RemedyRequest } from '../src-main/contract/remedies/plan.ts';
import { request, subscribe } from './bridge.ts';
import { chooseTask } from './sessions/chosen-task.ts';

interface State {
  snapshot: Snapshot;
  view: View;
  /** The process whose details are open. */
  selected: ProcessRef | null;
  /** What the confirm dialog is asking about. */
  confirming: RemedyRequest | null;
  /** The process whose bug report is open. */
  reporting: ProcessRef | null;
}

export const useStore = create<State>(() => ({
  snapshot: INITIAL_SNAPSHOT,
  view: 'overview',
  selected: null,
  confirming: null,
  reporting: null,
}));

export function connect(): void {
  const show = (snapshot: Snapshot): void => useStore.setState({ snapshot });
  subscribe('snapshot', show);
  subscribe('destination', () => void followDestination());
  void request('snapshot').then(show);
  void followDestination();
  void request('rescan');
}

export function goTo(view: View): void {
  useStore.setState({ view });
}

export function select(selected: ProcessRef | null): void {
  useStore.setState({ view: 'processes', selected });
}

export function askAbout(confirming: RemedyRequest | null): void {
  useStore.setState({ confirming });
}

export function reportOn(reporting: ProcessRef | null): void {
  useStore.setState({ reporting });
}

async function followDestination(): Promise<void> {
  const destination = await request('takeDestination');
  if (destination?.task) chooseTask(destination.task);
  // An open dialog keeps its question: swapping it under the pointer could end the wrong process.
  if (destination) {
    useStore.setState(({ confirming }) => ({
      view: destination.view,
      confirming: confirming ?? destination.confirm ?? null,
    }));
  }
}
