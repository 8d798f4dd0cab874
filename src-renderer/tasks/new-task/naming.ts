import { MAX_SLUG_LENGTH, MAX_TITLE_LENGTH } from '../../../src-main/contract/tasks/requests.ts';

/** What git expects of a subject, which a squash takes from the title. */
const SUGGESTED_TITLE_LENGTH = 72;
// Enough to recognise a task by, and short enough to type.
const SLUG_WORDS = 4;
const SUGGESTED_SLUG_LENGTH = 40;
const FILLER = new Set(['a', 'an', 'the', 'please']);

/** The prompt's first line, cut at a word. */
export function titleFor(prompt: string): string {
  const [firstLine = ''] = prompt.trim().split('\n', 1);
  const line = firstLine.replace(/^#+\s/, '').trim();
  const characters = Array.from(line);
  if (characters.length <= SUGGESTED_TITLE_LENGTH) return line;
  const beginning = characters.slice(0, SUGGESTED_TITLE_LENGTH).join('');
  return `${beginning.replace(/\s+\S*$/, '')}…`;
}

/** One that is not taken, or nothing while there is no title. */
export function slugFor(title: string, taken: string[]): string {
  if (title === '') return '';
  const unaccented = title.normalize('NFKD').replace(/[\p{M}'’]/gu, '');
  const words = unaccented.toLowerCase().match(/[a-z0-9]+/g) ?? [];
  const telling = words.filter((word) => !FILLER.has(word)).slice(0, SLUG_WORDS);
  const stem = telling.join('-').slice(0, SUGGESTED_SLUG_LENGTH).replace(/-$/, '') || 'task';
  let slug = stem;
  for (let count = 2; taken.includes(slug); count++) slug = `${stem}-${count}`;
  return slug;
}

export function slugProblem(slug: string, taken: string[]): string | null {
  if (!/^[A-Za-z0-9-]*$/.test(slug)) return 'Use only the letters A to Z, digits and hyphens.';
  if (slug.length > MAX_SLUG_LENGTH) return tooLong(slug, MAX_SLUG_LENGTH);
  return taken.includes(slug) ? 'A task in this repository has this name. Choose another.' : null;
}

export function titleProblem(title: string): string | null {
  return title.length > MAX_TITLE_LENGTH ? tooLong(title, MAX_TITLE_LENGTH) : null;
}

function tooLong(text: string, limit: number): string {
  return `Use at most ${limit} characters. This has ${text.length}.`;
}
