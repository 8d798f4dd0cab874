import { execa } from 'execa';
import { expect, test } from 'vitest';
import { ROOT } from '../../../../../e2e/support/scene.ts';
import { CALLS } from '../access/linux-watched.ts';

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
