import type { App, Coverage } from '../../contract/hung/hung.ts';
import { processKey } from '../../contract/processes/process-ref.ts';
import { displayText } from '../../contract/text/display-text.ts';
import { readInvocation } from '../../processes/invocation.ts';
import { readIdentity } from '../../processes/probes/procfs-process.ts';
import { readText } from '../../processes/probes/procfs-read.ts';
import { ownName } from '../../processes/programs.ts';
import type { Report } from '../source.ts';
import { PingBook } from './ping-book.ts';
import { XDisplay } from './x11-display.ts';

/** A round that comes this much later than planned means that the machine, Honk or the server was not running. */
const LATE_MS = 2000;

const COVERAGE: Coverage = process.env.WAYLAND_DISPLAY
  ? {
      coverage: 'partial',
      coverage_detail: 'Only XWayland windows are watched. Native Wayland windows are not covered.',
    }
  : { coverage: 'full', coverage_detail: 'Watching X11 windows, by pinging them.' };

export async function* x11Source(intervalSecs: number, signal: AbortSignal): AsyncGenerator<Report> {
  const display = new XDisplay();
  const book = new PingBook();
  let wake = (): void => {};
  let hasNews = false;
  const stop = (): void => (display.close(), wake());
  signal.addEventListener('abort', stop);
  try {
    await display.open((window) => book.answered(window, performance.now()) && ((hasNews = true), wake()));
    let previous = { now: performance.now(), wall: Date.now(), waitMs: 0 };
    for (let hasReported = false; ;) {
      hasNews = false;
      const windows = (await display.listWindows()).flatMap((window) => {
        const app = describeApp(window.pid);
        return app ? [{ ...window, app, owner: processKey(app) }] : [];
      });
      const [now, wall] = [performance.now(), Date.now()];
      if (Math.max(wall - previous.wall, now - previous.now) > previous.waitMs + LATE_MS)
        book.restart(previous.now, now);

      const askable = windows.filter(({ answersPings }) => answersPings);
      book.pinged(askable, now);
      for (const { id } of askable) display.ping(id);

      // The first report waits for every verdict, since a single scan has no second one.
      if ((hasReported ||= !book.awaitsFirstAnswers(now))) {
        const apps = [...new Map(windows.map(({ owner, app }) => [owner, app]))].map(([owner, app]) => {
          const responding = book.responding(owner, now);
          return { ...app, responding, cause: responding === false ? causeOf(app.pid) : null };
        });
        yield { ...COVERAGE, push_available: false, apps };
      }

      const waitMs =
        hasNews || signal.aborted ? 0 : Math.min(intervalSecs * 1000, book.nextDeadline(now) - now + 1);
      previous = { now, wall, waitMs };
      await new Promise<void>((resolve) => {
        const timer = setTimeout(resolve, waitMs);
        wake = () => (clearTimeout(timer), resolve());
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
  return (
    identity && {
      pid,
      start_id: identity.startId,
      name: displayText(ownName(readInvocation(identity))),
      bundle_id: null,
    }
  );
}

function causeOf(pid: number): App['cause'] {
  const status = readText(`/proc/${pid}/status`) ?? '';
  if (/^TracerPid:\s+[1-9]/m.test(status)) return 'debugger';
  return /^State:\s+T/m.test(status) ? 'stopped' : null;
}
