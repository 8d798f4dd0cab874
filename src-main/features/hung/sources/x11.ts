import { groupBy } from '../../../contract/collections.ts';
import type { App, Coverage } from '../../../contract/hung/hung.ts';
import { processKey } from '../../../contract/processes/process.ts';
import { displayText } from '../../../contract/text/display-text.ts';
import { SECOND_MS } from '../../../contract/units.ts';
import { readInvocation } from '../../../core/processes/invocation.ts';
import { readIdentity } from '../../../core/processes/probes/procfs-process.ts';
import { readText } from '../../../core/processes/probes/procfs-read.ts';
import { ownName } from '../../../core/processes/programs.ts';
import { msUntilBeat } from '../../../system/beat.ts';
import type { Report } from '../source.ts';
import { PingBook } from './ping-book.ts';
import { XDisplay, type ClientWindow } from './x11-display.ts';

/** A round that comes this much later than planned means that the machine, Honk or the server was not running. */
const LATE_MS = 2000;

const ON_X11: Coverage = {
  coverage: 'full',
  coverage_detail: 'Honk asks each window on this X11 desktop whether it responds.',
};
const ON_WAYLAND: Coverage = {
  coverage: 'partial',
  coverage_detail:
    'On Wayland, Honk can check only the apps that run through XWayland. Others may hang without its knowing.',
};

export async function* x11Source(intervalSecs: number, signal: AbortSignal): AsyncGenerator<Report> {
  const coverage = process.env.WAYLAND_DISPLAY ? ON_WAYLAND : ON_X11;
  const display = new XDisplay();
  const book = new PingBook();
  let wake = (): void => {};
  let hasNews = false;
  const stop = (): void => {
    display.close();
    wake();
  };
  signal.addEventListener('abort', stop);
  try {
    await display.open((window) => {
      const changesVerdict = book.answered(window, performance.now());
      if (!changesVerdict) return;
      hasNews = true;
      wake();
    });
    let previous = { now: performance.now(), wall: Date.now(), waitMs: 0 };
    let hasReported = false;
    while (true) {
      hasNews = false;
      const windows = (await display.listWindows()).flatMap((window) => {
        const app = describeApp(window.pid);
        return app ? [{ ...window, app, owner: processKey(app) }] : [];
      });
      const now = performance.now();
      const wall = Date.now();
      const elapsedMs = Math.max(wall - previous.wall, now - previous.now);
      if (elapsedMs > previous.waitMs + LATE_MS) book.restart(previous.now, now);

      const askable = windows.filter(({ answersPings }) => answersPings);
      book.pinged(askable, now);
      for (const { id } of askable) display.ping(id);

      // The first report waits for every verdict, since a single scan has no second one.
      hasReported ||= !book.awaitsFirstAnswers(now);
      if (hasReported) {
        const apps = await Promise.all(
          [...groupBy(windows, ({ owner }) => owner)].map(async ([owner, own]): Promise<App> => {
            const [{ app }] = own;
            const responding = book.responding(owner, now);
            if (responding !== false) return { ...app, responding, cause: null };
            return { ...app, responding, cause: causeOf(app.pid), title: await titleAmong(display, own) };
          }),
        );
        yield { ...coverage, push_available: false, apps };
      }

      const untilPastDeadlineMs = book.nextDeadline(now) - now + 1;
      const untilNextRoundMs = Math.min(msUntilBeat(intervalSecs * SECOND_MS), untilPastDeadlineMs);
      const waitMs = hasNews || signal.aborted ? 0 : untilNextRoundMs;
      previous = { now, wall, waitMs };
      await new Promise<void>((resolve) => {
        const timer = setTimeout(resolve, waitMs);
        wake = () => {
          clearTimeout(timer);
          resolve();
        };
      });
    }
  } finally {
    signal.removeEventListener('abort', stop);
    display.close();
  }
}

/** Named after the process, not the window, so that what is shown is what would be ended. */
function describeApp(pid: number): Omit<App, 'responding' | 'cause'> | null {
  const identity = readIdentity(pid);
  if (!identity) return null;
  const name = displayText(ownName(readInvocation(identity)));
  return { pid, start_id: identity.startId, name, bundle_id: null };
}

/** That of the oldest window with one, which is usually the main window. The app chose it, so it may say anything. */
async function titleAmong(display: XDisplay, windows: ClientWindow[]): Promise<string | undefined> {
  for (const { id } of windows) {
    const title = await display.titleOf(id);
    if (title) return displayText(title);
  }
  return undefined;
}

function causeOf(pid: number): App['cause'] {
  const status = readText(`/proc/${pid}/status`) ?? '';
  if (/^TracerPid:\s+[1-9]/m.test(status)) return 'debugger';
  return /^State:\s+T/m.test(status) ? 'stopped' : null;
}
