import type { Terminal } from '@xterm/headless';
import { coreOf } from './emulator.ts';

const SPACE = 0x20;
const TILDE = 0x7e;
/** Below this, handing both ends to xterm costs more than the middle saves. */
const SHORTEST_RUN = 6;

/**
 * xterm asks of every character how wide it is, whether it joins the last, and whether it wraps, and that is most of
 * what a flood of output costs. For the middle of a run of ASCII within one row the answers are known. xterm still
 * prints the first and the last, and so sees to whatever lies on either side.
 * It leans on xterm's private cells, and stays because 100 MB of output takes about 40% longer without it.
 */
export function speedUpPlainText(terminal: Terminal): void {
  const core = coreOf(terminal);
  const handler = core._inputHandler;

  handler._parser.setPrintHandler((codes, start, end) => {
    const isTranslated = handler._charsetService.charset !== undefined;
    const isInserted = core.coreService.modes.insertMode;
    if (end - start < SHORTEST_RUN || isTranslated || isInserted || !isPlain(codes[start])) {
      return handler.print(codes, start, end);
    }
    handler.print(codes, start, start + 1);

    const { buffer } = core;
    const line = buffer.lines.get(buffer.ybase + buffer.y);
    const attributes = handler._curAttrData;
    const stop = Math.min(end - 1, start + 1 + terminal.cols - buffer.x);
    let column = buffer.x;
    let next = start + 1;
    for (; next < stop; next++) {
      const code = codes[next];
      if (!isPlain(code)) break;
      line.setCellFromCodepoint(column++, code, 1, attributes);
    }
    buffer.x = column;
    handler.print(codes, next, end);
  });
}

function isPlain(code: number | undefined): code is number {
  return code !== undefined && code >= SPACE && code <= TILDE;
}
