import * as z from 'zod';
import { create } from 'zustand';
import { maskUrl, valueSchema, type Edit } from '../../src-main/contract/settings/editing.ts';
import { FIELDS, fromDraft, idOf, toDraft, WEBHOOK, type Draft, type Field } from './fields.ts';

const STORAGE_KEY = 'unsaved settings';

const draftsSchema = z.object({
  /** By `idOf`. `from` is what the field showed when the person first changed it. */
  pending: z.record(
    z.string(),
    z.object({ from: valueSchema, stamp: z.string().optional(), draft: z.union([z.string(), z.boolean()]) }),
  ),
  /** A webhook URL was typed, and the window closed before it was saved. */
  hasLostUrl: z.boolean(),
});
type Drafts = z.infer<typeof draftsSchema>;
export type Pending = Drafts['pending'];

const NONE: Drafts = { pending: {}, hasLostUrl: false };

/**
 * Only what was edited is kept here and saved, so edits to the file show through and survive. It
 * outlives the view and the window.
 */
export const useDrafts = create<Drafts>(restore);
useDrafts.subscribe(store);

export function hasUnsaved({ pending, hasLostUrl }: Drafts): boolean {
  return hasLostUrl || editsOf(pending).length > 0;
}

export function editsOf(pending: Pending): Edit[] {
  return FIELDS.flatMap((field) => {
    const { from, stamp, draft } = pending[idOf(field)] ?? {};
    if (from === undefined || draft === undefined) return [];
    return { table: field.table, key: field.key, from, stamp, to: fromDraft(draft, from) };
  });
}

/** `seen` is what the field showed. While a save is under way, even that may be an edit of what is being saved. */
export function change(
  field: Field,
  draft: Draft,
  seen: Omit<Pending[string], 'draft'>,
  isSaving: boolean,
): void {
  useDrafts.setState(({ pending, hasLostUrl }) => {
    const { [idOf(field)]: earlier = seen, ...others } = pending;
    const isUndone = !isSaving && draft === toDraft(earlier.from);
    return {
      pending: isUndone ? others : { ...others, [idOf(field)]: { ...earlier, draft } },
      hasLostUrl: hasLostUrl && field !== WEBHOOK,
    };
  });
}

export function discard(): void {
  useDrafts.setState(NONE);
}

/** Forgets the drafts that were sent. One that has been edited since stays, on top of what was saved. */
export function settle(sent: Pending): void {
  const pending = { ...useDrafts.getState().pending };
  for (const edit of editsOf(sent)) {
    const id = idOf(edit);
    const draft = pending[id]?.draft;
    const saved = id === idOf(WEBHOOK) ? maskUrl(String(edit.to)) : edit.to;
    if (draft === undefined || draft === sent[id]?.draft) delete pending[id];
    else pending[id] = { from: saved, draft };
  }
  useDrafts.setState({ pending });
}

/** The webhook's URL is a secret, which only the settings file may hold. */
function store({ pending, hasLostUrl }: Drafts): void {
  const { [idOf(WEBHOOK)]: url, ...others } = pending;
  const isTyped = url !== undefined && url.draft !== '';
  const kept: Drafts = isTyped ? { pending: others, hasLostUrl: true } : { pending, hasLostUrl };
  localStorage.setItem(STORAGE_KEY, JSON.stringify(kept));
}

function restore(): Drafts {
  const stored = localStorage.getItem(STORAGE_KEY);
  if (stored === null) return NONE;
  try {
    return draftsSchema.parse(JSON.parse(stored));
  } catch (error) {
    console.error('The unsaved settings could not be read', error);
    return NONE;
  }
}
