import { parseDiff, type FileData, type HunkData } from 'react-diff-view';
import { escapeControls } from '../../../src-main/contract/text/display-text.ts';
import { plural } from '../../../src-main/contract/text/quantities.ts';

/** About a screenful. Only the blocks in view are laid out. */
const BLOCK_LINES = 40;
/** Past this a line is generated and not read, and laying it out would hold up the window. */
const MAX_LINE_LENGTH = 2000;

/** A part of a hunk. */
export interface Block {
  hunk: HunkData;
  startsHunk: boolean;
}

export interface ReadablePatch {
  blocks: Block[];
  /** What changed that no line shows, as sentences. */
  remarks: string[];
}

export function readPatch(patch: string): ReadablePatch {
  // Git prints two diffs for a file that became a link, or the reverse.
  const files = patch === '' ? [] : parseDiff(patch);
  const blocks = files.flatMap(({ hunks }) => hunks).flatMap(blocksOf);
  return { blocks, remarks: [...remarksOnHeader(patch), ...files.flatMap(remarksOnEnding)] };
}

function blocksOf(hunk: HunkData): Block[] {
  const blocks: Block[] = [];
  const content = readableLine(hunk.content);
  for (let start = 0; start < hunk.changes.length; start += BLOCK_LINES) {
    const lines = hunk.changes.slice(start, start + BLOCK_LINES);
    const changes = lines.map((line) => ({ ...line, content: readableLine(line.content) }));
    blocks.push({ hunk: { ...hunk, content, changes }, startsHunk: start === 0 });
  }
  return blocks;
}

/** Controls and the marks that reorder text are spelled out, so that a line cannot look like another. */
function readableLine(line: string): string {
  const kept = line.slice(0, MAX_LINE_LENGTH).replace(/\r$/, '␍');
  const shown = kept.replace(/[^\t]+/g, escapeControls);
  const leftOut = line.length - MAX_LINE_LENGTH;
  return leftOut > 0 ? `${shown}… (${plural(leftOut, 'more character')})` : shown;
}

/** Each line of content begins with a sign or a space, so none can pass for these. */
function remarksOnHeader(patch: string): string[] {
  const remarks: string[] = [];
  const [, oldMode, newMode] = /\nold mode (\d+)\nnew mode (\d+)\n/.exec(patch) ?? [];
  if (oldMode) remarks.push(`Its mode changed from ${oldMode} to ${newMode}.`);
  if (patch.includes('\nnew file mode 120000\n')) remarks.push('It is a symbolic link.');
  if (patch.includes('\nsimilarity index 100%\n')) {
    remarks.push('It was renamed, and its content is the same.');
  }
  if (/\n(new|deleted) file mode \d+\nindex \S+\n$/.test(patch)) remarks.push('It is an empty file.');
  if (patch.includes('\nBinary files ')) remarks.push('It is a binary file, so it has no lines to show.');
  return remarks;
}

function remarksOnEnding({ type, oldEndingNewLine, newEndingNewLine }: FileData): string[] {
  if (type !== 'modify' || oldEndingNewLine === newEndingNewLine) return [];
  return [newEndingNewLine ? 'It now ends with a newline.' : 'It no longer ends with a newline.'];
}
