import { create } from 'zustand';
import { persist } from 'zustand/middleware';

/** A line as it was when it was commented on. */
export interface Line {
  path: string;
  /** In the file as it is now or, for a removed line, as it was in the base. */
  number: number;
  isRemoved: boolean;
  code: string;
}

export interface Comment extends Line {
  text: string;
}

const NONE: Comment[] = [];

/** By `keyOfTask`. They outlive the tab and the window, until they are sent or deleted. */
const useAll = create<Record<string, Comment[]>>()(persist(() => ({}), { name: 'unsent-comments' }));

export function useComments(taskKey: string): Comment[] {
  return useAll((byTask) => byTask[taskKey] ?? NONE);
}

/** The code counts, so that a comment is never shown under another line that has moved into its place. */
export function keyOfLine({ path, number, isRemoved, code }: Line): string {
  return JSON.stringify([path, number, isRemoved, code]);
}

export function writeComment(taskKey: string, comment: Comment): void {
  change(taskKey, (comments) => {
    const position = comments.findIndex((each) => keyOfLine(each) === keyOfLine(comment));
    return position === -1 ? [...comments, comment] : comments.with(position, comment);
  });
}

/** One that has been edited since stays. */
export function deleteComments(taskKey: string, unwanted: Comment[]): void {
  change(taskKey, (comments) => comments.filter((comment) => !unwanted.includes(comment)));
}

export function isWritten({ text }: Comment): boolean {
  return text.trim() !== '';
}

function change(taskKey: string, edit: (comments: Comment[]) => Comment[]): void {
  const { [taskKey]: before = NONE, ...others } = useAll.getState();
  const after = edit(before);
  useAll.setState(after.length > 0 ? { ...others, [taskKey]: after } : others, true);
}
