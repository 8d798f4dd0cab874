import { SECOND_MS } from '../../../contract/units.ts';
import { ifPossible } from '../../../system/log.ts';
import { writeLastScreen } from '../lifecycle/record.ts';
import type { Run } from './run.ts';

/** Output comes in bursts, and this lets most of them end first. */
const SETTLE_MS = 2 * SECOND_MS;
/** Reading a full history holds up every session for a moment, and writing it wears the disk. */
const MIN_INTERVAL_MS = 10_000;

/** Saves the screen as the agent goes, since a host that is killed gets no chance to. */
export function keepScreenSaved(run: Run): void {
  let timer: NodeJS.Timeout | undefined;
  let savedAt = -Infinity;
  let savedText = '';

  function save(): void {
    timer = undefined;
    savedAt = performance.now();
    const screen = run.session.screen.capture();
    if (screen.text === savedText || run.isStranded) return;
    writeLastScreen(run.task, screen, { flush: false });
    savedText = screen.text;
  }

  run.session.on('output', () => {
    if (timer) return;
    const waitMs = Math.max(SETTLE_MS, savedAt + MIN_INTERVAL_MS - performance.now());
    timer = setTimeout(() => ifPossible(`keep the screen of ${run.name}`, save), waitMs);
  });
  run.session.on('exit', () => clearTimeout(timer));
}
