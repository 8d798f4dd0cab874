import { Unicode11Addon } from '@xterm/addon-unicode11';
import xterm, { type IFunctionIdentifier, type Terminal } from '@xterm/headless';
import type { Size } from '../../../contract/tasks/terminal.ts';
import { MIB } from '../../../contract/units.ts';

/** Counted in cells, so that a session keeps about 1 MiB of history however wide its terminal is. */
const HISTORY_CELLS = MIB;
/** Each line has a cost of its own, which would add up in a very narrow terminal. */
const MAX_HISTORY_LINES = 15_000;

export interface StringParser {
  put(data: Uint32Array, start: number, end: number): void;
}

export interface Line {
  getString(column: number): string;
  addCodepointToCell(column: number, codePoint: number, width: number): void;
  setCellFromCodepoint(column: number, codePoint: number, width: number, attributes: unknown): void;
}

type Print = (codePoints: Uint32Array, start: number, end: number) => void;

/** What xterm has beyond its published types. It is why the version is pinned. */
export interface Core {
  registerCsiHandler(id: IFunctionIdentifier, handle: (given: { params: Int32Array }) => boolean): void;
  buffer: { x: number; y: number; ybase: number; lines: { get(row: number): Line } };
  coreService: { modes: { insertMode: boolean } };
  _oscLinkService: { registerLink(): number; addLineToLink(): void };
  _inputHandler: {
    /** The public write() queues, and takes nothing more once a handler has thrown. */
    parse(text: string): void;
    print: Print;
    _curAttrData: unknown;
    _charsetService: { charset?: unknown };
    _parser: {
      reset(): void;
      setPrintHandler(print: Print): void;
      _oscParser: StringParser & { start(): void };
      _dcsParser: StringParser & { hook(...header: unknown[]): void };
    };
  };
}

export function createEmulator(size: Size): Terminal {
  const terminal = new xterm.Terminal({
    ...size,
    scrollback: historyLines(size),
    allowProposedApi: true,
    logLevel: 'off',
  });
  terminal.loadAddon(new Unicode11Addon());
  terminal.unicode.activeVersion = '11';
  return terminal;
}

export function resizeEmulator(terminal: Terminal, size: Size): void {
  terminal.options.scrollback = historyLines(size);
  terminal.resize(size.cols, size.rows);
}

export function visibleRows({ buffer: { active }, rows }: Terminal): string[] {
  const lines = Array.from({ length: rows }, (_, row) => active.getLine(active.baseY + row));
  return lines.map((line) => line?.translateToString(true).trimEnd() ?? '');
}

export function coreOf(terminal: Terminal): Core {
  return (terminal as unknown as { _core: Core })._core;
}

function historyLines({ cols }: Size): number {
  return Math.min(MAX_HISTORY_LINES, Math.floor(HISTORY_CELLS / cols));
}
