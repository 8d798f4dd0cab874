import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { errorMessage } from '../../../../contract/text/display-text.ts';
import { HOUR_MS, SECOND_MS } from '../../../../contract/units.ts';
import { createProbe } from '../../../../core/processes/probes/platform.ts';
import { sendSignal } from '../../../../core/remedies/signal.ts';
import { ifPossible } from '../../../../system/log.ts';
import { loadAccessProbe } from '../access/access.ts';
import { ORDER_FD, REPORT_FD, reportSchema, type Job, type Report } from '../job.ts';
import { askForInspector, evaluate } from './evaluate.ts';
import takeInNode from './take-in-node.js?raw';

// Opens a Node process's inspector, has it give up its PTYs, and sees the inspector closed. It runs
// detached, so that it gets to that last step even if Honk does not.

/** After this, what Honk saw of the process is too old to act on. */
const TAKE_LIMIT_MS = 5000;
/** Time for an answer that was on its way at that limit. */
const ANSWER_MS = 2000;
/** A process that waits for a child to finish opens its inspector only afterwards, and it must still be closed. */
const LINGER_LIMIT_MS = HOUR_MS;
const POLL_MS = 20;
const BUSY = 'its inspector has not answered. If it does within the hour, Honk closes it again';

for (const signal of ['SIGTERM', 'SIGHUP', 'SIGINT']) process.on(signal, () => {});

const job: Job = JSON.parse(readFileSync(ORDER_FD, 'utf8'));
const [probe, access] = await Promise.all([createProbe(), loadAccessProbe()]);
const folder = mkdtempSync(path.join(tmpdir(), 'honk-release-'));
const fifo = path.join(folder, 'fifo');
const deadline = Date.now() + TAKE_LIMIT_MS;
/** Ports that the process has opened meanwhile for a purpose of its own. */
const strangers = new Set<number>();

const work = release().catch((error: unknown) => failure(errorMessage(error)));
const report = await Promise.race([work, delay(TAKE_LIMIT_MS + ANSWER_MS, failure(BUSY))]);
rmSync(folder, { recursive: true, force: true });
writeFileSync(REPORT_FD, `${JSON.stringify(report)}\n`);
await work;
process.exit();

async function release(): Promise<Report> {
  execFileSync('mkfifo', [fifo]);
  // A moment has passed since the plan, and the signal kills a process that does not catch it.
  if ((await access.listenersOf(job.pid)).length > 0) return failure('it has just opened a port');
  if (!(await access.catchesSigusr1(job.pid))) return failure('it no longer catches SIGUSR1');
  if (!(await isSameProcess())) return failure('it has exited');
  const refusal = sendSignal(job, 'SIGUSR1');
  if (refusal) return failure(`it ${refusal.summary}`);

  const inspector = await until(findInspector);
  if (!inspector) return failure('it has exited');
  try {
    const watched = await access.readWatched(job.pid);
    if (!watched) throw new Error('what it watches could not be read');
    return await take(inspector.url, job.ptys, [...watched]);
  } catch (error) {
    // An order for nothing still closes the inspector.
    await ifPossible('close the inspector', () => take(inspector.url, [], []));
    throw error;
  } finally {
    await until(async () => (await access.listenersOf(job.pid)).every(({ port }) => port !== inspector.port));
  }
}

async function take(url: string, ptys: Job['ptys'], watched: number[]): Promise<Report> {
  const order = JSON.stringify({ ptys, watched, fifo, deadline });
  const expression = `(() => { ${takeInNode}; return takeInNode(require, ${order}); })()`;
  return reportSchema.parse(await evaluate(url, expression));
}

/** Only a port that this very process holds is ever connected to. */
async function findInspector(): Promise<{ port: number; url: string } | null> {
  for (const { port, isOnLoopback } of await access.listenersOf(job.pid)) {
    if (!isOnLoopback || strangers.has(port)) continue;
    const answer = await askForInspector(port);
    if (answer === 'stranger') strangers.add(port);
    else if (answer !== 'silence') return { port, url: answer.url };
  }
  return null;
}

/** Null once the process has gone, or the wait has been too long. */
async function until<Found>(look: () => Promise<Found>): Promise<Found | null> {
  while (Date.now() < deadline + LINGER_LIMIT_MS && (await isSameProcess())) {
    const found = await look();
    if (found) return found;
    await delay(Date.now() < deadline ? POLL_MS : SECOND_MS);
  }
  return null;
}

async function isSameProcess(): Promise<boolean> {
  return (await probe.identify(job.pid)) === job.start_id;
}

function failure(error: string): Report {
  return { taken: [], left: {}, error };
}
