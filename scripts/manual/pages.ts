import { readdirSync, readFileSync } from 'node:fs';

const FENCED = /(?:<!-- not run: (.+) -->\n\n)?^```(\w*)\n([^]*?)^```$/gm;

export interface Block {
  language: string;
  body: string;
  /** Where the body begins in its page. */
  offset: number;
  /** From a comment above it. */
  whyNotRun: string | undefined;
}

export const CONTRIBUTOR_PAGES = ['docs/architecture.md', 'docs/contributing.md'];

export function pagesIn(folder: string): string[] {
  const names = readdirSync(folder).filter((name) => name.endsWith('.md'));
  return names.map((name) => `${folder}/${name}`);
}

export function userPages(): string[] {
  return pagesIn('docs').filter((page) => !CONTRIBUTOR_PAGES.includes(page));
}

export function blocksOf(page: string): Block[] {
  return [...readFileSync(page, 'utf8').matchAll(FENCED)].map((match) => {
    const [whole, whyNotRun, language = '', body = ''] = match;
    return { language, body, whyNotRun, offset: match.index + whole.lastIndexOf(body) };
  });
}

export function proseOf(page: string): string {
  return readFileSync(page, 'utf8').replace(FENCED, '');
}
