import cliTruncate from 'cli-truncate';
import picocolors from 'picocolors';
import stringWidth from 'string-width';
import wrapAnsi from 'wrap-ansi';
import type { NextStep } from '../../../contract/cli/envelope.ts';
import { shellText } from '../../../contract/text/shell.ts';

/** A line of a section. */
export const ITEM = 2;
/** A line that belongs to the item above it, level with the text after a bullet. */
export const DETAIL = 4;

const GAP = '  ';
const INDENT = 2;
/** For a terminal that reports no size. */
const DEFAULT_WIDTH = 100;
/** Any narrower, and indented text would have hardly any room. */
const MIN_WIDTH = 24;
/** A pipe has no edge, but a command of any length should not be printed whole. */
const MAX_LINE_WIDTH = 2 * DEFAULT_WIDTH;
/** With less room than this for the last column, the optional ones give way. */
const MIN_LAST_COLUMN = 8;

export interface OutputFlags {
  json?: boolean;
  color?: boolean;
}

export interface Sink {
  write(text: string): unknown;
  isTTY?: boolean;
  columns?: number;
}

export interface Column {
  title: string;
  numeric?: boolean;
  /** Left out when the terminal is too narrow. */
  optional?: boolean;
}

/** Writes for people: wrapped to the terminal, and in colour only on one. */
export class Page {
  readonly style: ReturnType<typeof picocolors.createColors>;
  readonly width: number;
  readonly #sink: Sink;

  constructor(sink: Sink, { color = true }: OutputFlags, env: NodeJS.ProcessEnv = process.env) {
    this.#sink = sink;
    const hasColor = color && sink.isTTY === true && !env.NO_COLOR && env.TERM !== 'dumb';
    this.style = picocolors.createColors(hasColor);
    // A pipe's reader does its own wrapping, and greps better without ours.
    const fallbackWidth = sink.isTTY ? DEFAULT_WIDTH : Infinity;
    this.width = Math.max(MIN_WIDTH, sink.columns || Number(env.COLUMNS) || fallbackWidth);
  }

  blank(): void {
    this.#sink.write('\n');
  }

  heading(title: string): void {
    this.blank();
    this.text(this.style.bold(title));
  }

  text(text: string, indent = 0): void {
    const lines = wrapAnsi(text, this.width - indent, {
      hard: true,
      trim: stringWidth(text) > this.width - indent,
    });
    for (const line of lines.split('\n')) this.#write(line, indent);
  }

  bullet(mark: string, text: string): void {
    this.labelled(`${' '.repeat(INDENT)}${mark} `, text);
  }

  /** The text wraps beside its label, and never under it. */
  labelled(label: string, text: string): void {
    const labelWidth = stringWidth(label);
    const lines = wrapAnsi(text, this.width - labelWidth, { hard: true }).split('\n');
    for (const [index, line] of lines.entries()) {
      if (index === 0) this.#write(`${label}${line}`, 0);
      else this.#write(line, labelWidth);
    }
  }

  /** One line, cut at the edge. */
  line(text: string, indent = 0): void {
    this.#write(cliTruncate(text, Math.min(this.width, MAX_LINE_WIDTH) - indent), indent);
  }

  /** Never wrapped or cut, so that it can be pasted. */
  command(words: string[], indent = 0): void {
    this.shellLine(shellText(words), indent);
  }

  /** The same, for a line that is quoted already. */
  shellLine(line: string, indent = 0): void {
    this.#write(this.style.cyan(line), indent);
  }

  /** The last column takes the room that is left. A row that is one string stands across all columns. */
  table(columns: Column[], rows: (string[] | string)[]): void {
    const lines = [columns.map(({ title }) => this.style.dim(title)), ...rows];
    const cells = lines.filter((row) => typeof row !== 'string');
    const sized = columns.map((column, index) => ({
      ...column,
      index,
      width:
        index === columns.length - 1
          ? MIN_LAST_COLUMN
          : Math.max(...cells.map((row) => stringWidth(row[index] ?? ''))),
    }));
    const fits = sized.reduce((total, { width }) => total + width + GAP.length, 0) <= this.width;
    const shown = sized.filter(({ optional }) => fits || !optional);
    for (const row of lines) {
      if (typeof row === 'string') {
        this.line(row);
        continue;
      }
      const padded = shown.map(({ index, width, numeric }) => {
        const cell = row[index] ?? '';
        const padding = ' '.repeat(Math.max(0, width - stringWidth(cell)));
        return numeric ? padding + cell : cell + padding;
      });
      this.line(padded.join(GAP).trimEnd(), GAP.length);
    }
  }

  nextSteps(steps: NextStep[]): void {
    if (steps.length > 0) this.blank();
    for (const { run, summary } of steps) {
      this.text(`${summary}:`);
      this.command(run, INDENT);
    }
  }

  #write(line: string, indent: number): void {
    this.#sink.write(`${' '.repeat(indent)}${line}\n`);
  }
}
