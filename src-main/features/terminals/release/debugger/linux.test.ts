import { execa } from 'execa';
import { expect, test } from 'vitest';
import { canDebug, ROOT } from '../../../../../e2e/support/scene.ts';
import { createScanner } from '../../../../core/processes/scanner.ts';
import { liveTest } from '../../../../testing/live.ts';
import { assess } from '../../assessment/closer-look.ts';
import { findDebugger } from '../access/linux-debugger.ts';
import { CALLS } from '../access/linux-watched.ts';
import { describeJob } from '../describe-job.ts';
import { runJob } from '../run-job.ts';
import { selectPtys } from '../selection.ts';
import { debuggerProgram } from './program.ts';

// On Arm the registers come from the debugger.
test.runIf(process.platform === 'linux' && process.arch === 'x64')(
  'a thread that is paused on its way into a signal handler still watches what it polled',
  async () => {
    const look = `
import at_handler_entry, linux
job = {"pid": at_handler_entry.stopped_child(77), "calls": ${JSON.stringify(CALLS)}}
print(linux.watched_by_threads(job, None))`;
    const PYTHONPATH = `${import.meta.dirname}:${ROOT}/e2e/fixtures`;
    const { stdout } = await execa('python3', ['-B', '-c', look], { env: { PYTHONPATH } });
    expect(stdout).toBe('{77}');
  },
);

/** Its main thread makes no system call until SIGUSR1, and then says so. */
const COMPUTING = `
import os, signal, sys, threading
masters = [os.open("/dev/ptmx", os.O_RDWR | os.O_NOCTTY) for _ in range(5)]
if sys.argv[1] == "waits": threading.Thread(target=threading.Event().wait, daemon=True).start()
signal.signal(signal.SIGUSR1, lambda *_: print("well", flush=True))
print("ready", flush=True)
while True: pass`;

liveTest.runIf(canDebug).for([
  ['waits', { taken: { length: 4 } }],
  ['is missing', { taken: [], error: expect.stringContaining('mid-computation') }],
])(
  'by Arm’s rule a computing thread is never borrowed, when another one %s',
  async ([other, report], { scene }) => {
    const program = scene.spawn('python3', ['-c', COMPUTING, other]);
    await program.nextLine();
    const assessment = await assess(await (await createScanner()).scan());
    const [[subject, selection]] = selectPtys(assessment, [assessment.tree.get(program.pid)], false);
    const gdb = debuggerProgram(findDebugger(), [describeJob(assessment, subject, selection, false)]);
    gdb.order.scripts.linux_calls += '\nABI = ABI._replace(clears_vectors=True)';

    expect(await runJob(gdb)).toMatchObject(report);
    program.kill('SIGUSR1');
    expect(await program.nextLine()).toBe('well');
  },
);
