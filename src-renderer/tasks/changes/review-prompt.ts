import type { Comment, Line } from './comments.ts';

export function describeLine({ path, number, isRemoved }: Line): string {
  return isRemoved ? `${path}, removed line ${number}` : `${path}:${number}`;
}

export function inReadingOrder(comments: Comment[]): Comment[] {
  return comments.toSorted((a, b) => a.path.localeCompare(b.path) || a.number - b.number);
}

/** Each quotes its line, since the agent may have moved that by now. */
export function reviewPrompt(comments: Comment[]): string {
  const parts = inReadingOrder(comments).map(
    (comment) => `${describeLine(comment)}\n> ${comment.code}\n${comment.text.trim()}`,
  );
  return ['Please address these comments on your changes.', ...parts].join('\n\n');
}
