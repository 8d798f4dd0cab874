import { create } from 'zustand';
import { objectionTo } from '../../src-main/contract/settings/editing.ts';
import type { Conflict, Edit, SettingsPage } from '../../src-main/contract/settings/editing.ts';
import { errorMessage } from '../../src-main/contract/text/display-text.ts';
import { request } from '../bridge.ts';
import { queryClient, queryOf, refresh } from '../queries.ts';
import { editsOf, settle, useDrafts } from './drafts.ts';
import { idOf, type Field } from './fields.ts';

export type Winner = 'mine' | 'file';

interface State {
  /** Of the latest save. `refused` is by the form itself, which then marks the fields. */
  stage: 'none' | 'saving' | 'saved' | 'refused' | 'failed';
  saveError?: string;
  conflicts: Conflict[];
  /** The fields that the latest save was for, if it was not for all. */
  only?: Field[];
}

/** Outside the view, so that a save goes on, and its failure is kept, when a person looks elsewhere. */
export const useSaving = create<State>(() => ({ stage: 'none', conflicts: [] }));

/** Kept when the view closes, since a save that waits its turn is checked against it. */
export const PAGE = { ...queryOf('settings'), gcTime: Infinity };

let latestSave = Promise.resolve(true);

/** What is wrong with each edit, by `idOf`. */
export function objectionsTo(edits: Edit[], { settings }: SettingsPage): Map<string, string> {
  const ofAlerts = edits.filter(({ table, from, to }) => table === 'alerts' && to !== from);
  const alerts = { ...settings.alerts, ...Object.fromEntries(ofAlerts.map(({ key, to }) => [key, to])) };
  const objections = new Map<string, string>();
  for (const edit of edits) {
    const objection = objectionTo(edit, alerts);
    if (objection) objections.set(idOf(edit), objection);
  }
  return objections;
}

/** Waits for any save that is under way. `winner` settles the conflicts. Resolves to whether it was saved. */
export function save(only?: Field[], winner?: Winner): Promise<boolean> {
  latestSave = latestSave.then(() => submit(only, winner));
  return latestSave;
}

/** Clears what the latest save left on the screen. */
export function dismissOutcome(): void {
  useSaving.setState({ stage: 'none', saveError: undefined, conflicts: [] });
}

async function submit(only?: Field[], winner?: Winner): Promise<boolean> {
  const page = queryClient.getQueryData<SettingsPage>(PAGE.queryKey);
  const { conflicts: earlier } = useSaving.getState();
  const drafts = Object.entries(useDrafts.getState().pending);
  const pending = Object.fromEntries(drafts.filter(([id]) => !only || only.map(idOf).includes(id)));
  const edits = editsOf(pending).flatMap((edit) => withConflictSettled(edit, earlier, winner));
  dismissOutcome();
  useSaving.setState({ only });
  if (!page || objectionsTo(edits, page).size > 0) {
    useSaving.setState({ stage: 'refused' });
    return false;
  }

  useSaving.setState({ stage: 'saving' });
  try {
    const conflicts = await request('saveSettings', edits);
    const isSaved = conflicts.length === 0;
    // First, so that no field shows its old value in between.
    await refresh(PAGE);
    if (isSaved) settle(pending);
    useSaving.setState({ stage: isSaved ? 'saved' : 'none', conflicts });
    return isSaved;
  } catch (error) {
    useSaving.setState({ stage: 'failed', saveError: errorMessage(error) });
    return false;
  }
}

function withConflictSettled(edit: Edit, conflicts: Conflict[], winner?: Winner): Edit[] {
  const conflict = conflicts.find((each) => idOf(each) === idOf(edit));
  if (!conflict || !winner) return [edit];
  return winner === 'mine' ? [{ ...edit, from: conflict.inFile, stamp: undefined }] : [];
}
